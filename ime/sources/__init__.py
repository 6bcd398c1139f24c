"""Candidates that do not come from the decoder."""
