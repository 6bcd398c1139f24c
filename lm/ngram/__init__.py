"""Word n-gram models: counting, smoothing, mixing, pruning and look-up."""
