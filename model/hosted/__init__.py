"""A model that the engine doesn't run, on transformers' own module and with its cache. Start at network.py."""
