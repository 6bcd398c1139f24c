"""The dictionary panel."""
