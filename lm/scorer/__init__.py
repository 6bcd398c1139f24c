"""The neural scorer: a small BERT that judges the characters that the best paths dispute."""
