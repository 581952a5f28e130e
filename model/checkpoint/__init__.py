"""A network with its vocabularies and settings, ready to decode."""
