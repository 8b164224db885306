"""The one exception that users are meant to read."""


class InputError(ValueError):
    """A bad setting, file or board. Its message is one line and needs no traceback."""
