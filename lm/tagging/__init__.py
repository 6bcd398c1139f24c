"""Segmenters and taggers: their features, training and files."""
