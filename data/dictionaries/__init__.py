"""Dictionary files: those of other input methods and segmenters, and our own."""
