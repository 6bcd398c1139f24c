"""Cuts text into tokens, tags them and reads them out."""
