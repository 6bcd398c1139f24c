"""The one error that users see."""


class QiaopinError(Exception):
    """A problem the user can fix. Its message is one line, shown with no traceback."""
