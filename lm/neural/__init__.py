"""Bengio's feed-forward language model, in numpy."""
