"""Views with no logic of their own: the window, the IBus engine and the command line."""
