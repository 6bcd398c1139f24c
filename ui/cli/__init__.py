"""The command line. Each command imports only what it uses, because imports are slow."""
