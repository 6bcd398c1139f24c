"""Searches: from keys to sentences, and from text to words."""
