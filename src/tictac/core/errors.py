"""The exceptions that users are meant to read."""


class InputError(ValueError):
    """A bad setting, file or board. Its message is one line and needs no traceback."""


class DamagedFileError(InputError):
    """A file of ours that no longer holds what was written to it."""


def describe_os_error(error: OSError) -> str:
    """One line, with the path if the system gave one."""
    reason = error.strerror or str(error)
    return f"{error.filename}: {reason}" if error.filename else reason
