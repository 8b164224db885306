"""Looking at users' paths without mistaking "you may not" for "there is none".

`os.path.exists` and `Path.glob` both hide a refusal, so the user would be told that the file is missing.
"""

from pathlib import Path

from tictac.core.errors import InputError, describe_os_error

SHIPPED = Path(__file__).parents[1] / "shipped"  # the trained files that come with the package
TORCH_ENDINGS = (".pt", ".pth", ".bin")
_MARKS_OF_A_PROJECT = ("dvc.yaml", "params.yaml", "src/tictac/__init__.py")


def exists(path: Path | str) -> bool:
    try:
        Path(path).stat()
    except PermissionError as error:
        raise InputError(describe_os_error(error)) from None
    except (OSError, ValueError):  # missing, or not even a possible name
        return False
    return True


def visible_entries(folder: Path) -> list[Path]:
    """What a folder holds, sorted by name and without dot files."""
    try:
        return sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=lambda path: path.name)
    except OSError as error:
        raise InputError(describe_os_error(error)) from None


def require_readable(path: Path) -> None:
    """For use before a library that reports every failure to open as a missing file."""
    try:
        path.open("rb").close()
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(describe_os_error(error)) from None


def local_weights(source: str) -> Path | None:
    """The file that a `weights` setting names, if it does not name weights to download."""
    path = Path(source).expanduser()
    return (
        path if path.suffix.lower() in (*TORCH_ENDINGS, ".safetensors") or (exists(path) and path.is_file()) else None
    )


def find_project(start: Path) -> Path | None:
    """The checkout that a folder lies in."""
    folders = (start.resolve(), *start.resolve().parents)
    return next((each for each in folders if all((each / name).is_file() for name in _MARKS_OF_A_PROJECT)), None)
