class Failure(Exception):
    """A command cannot go on, for a reason that its user can mend. Shown as one line, with no traceback."""
