"""Language and sequence models, and their training."""
