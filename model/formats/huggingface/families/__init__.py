"""A file for each family of models that the engine runs."""
