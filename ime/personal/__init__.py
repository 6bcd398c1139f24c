"""What the program knows of one user: learning, their dictionaries, and retraining."""
