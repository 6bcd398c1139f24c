"""Trains and scores the sequence models side by side, on one split."""
