"""The exceptions that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager

_FULL_INSTALL_ONLY = (
    *("cv2", "dvc", "filelock", "hydra", "joblib", "networkx", "packaging", "pi_heif"),
    *("ruamel", "scipy", "sklearn", "timm", "torch", "torchvision"),
)


class InputError(ValueError):
    """A bad setting, file or board. Its message is one line and needs no traceback."""


class DamagedFileError(InputError):
    """A file of ours that no longer holds what was written to it."""


def describe_os_error(error: OSError) -> str:
    """One line, with the path if the system gave one."""
    reason = error.strerror or str(error)
    return f"{error.filename}: {reason}" if error.filename else reason


@contextmanager
def naming_what_to_install() -> Iterator[None]:
    """For what the light install cannot do."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library == "matplotlib":
            raise InputError(
                "this needs matplotlib, which the light install leaves out; run `pip install matplotlib`"
            ) from None
        if library not in _FULL_INSTALL_ONLY:
            raise
        raise InputError(
            f"this needs {library}, which the light install leaves out; for all of tictac, run "
            "`pip uninstall tictac-lite`, and then `pip install .` in a checkout"
        ) from None
