"""Training by teacher forcing, through the same Transformer that decodes."""
