"""Over a corpus: what the heads do, and what is wrong."""
