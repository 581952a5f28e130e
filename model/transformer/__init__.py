"""The Transformer, written to be read. Start at transformer.py."""
