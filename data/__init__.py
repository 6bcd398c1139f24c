"""Stores, file readers and the shipped models."""
