"""The CSV files that we write, and read back."""

import re
from io import StringIO
from pathlib import Path
from typing import Any

import pandas as pd

from tictac.core.errors import DamagedFileError
from tictac.core.paths import require_readable
from tictac.core.whole_files import write_text

# A spreadsheet runs a cell that starts like this, unless an apostrophe stands before it.
_FORMULA = r"'*[=+\-@\t\r]"
GUARD = f"^'(?={_FORMULA})"  # that apostrophe; any other is part of the text


def as_csv(table: pd.DataFrame, float_format: str | None = None) -> str:
    """Names come from users' settings, so each is written in a way that a spreadsheet takes for text."""
    guarded = _replace_in_text(table, f"^(?={_FORMULA})", "'")
    return guarded.to_csv(index=False, lineterminator="\n", float_format=float_format)


def write_csv(path: Path, table: pd.DataFrame, float_format: str | None = None) -> None:
    write_text(path, as_csv(table, float_format))


def read_csv(path: Path, **options: Any) -> pd.DataFrame:
    """What `write_csv` wrote. Only an empty cell is missing: "NA" and "null" may be someone's names."""
    require_readable(path)
    try:
        text = path.read_text(encoding="utf-8")
        if not text.endswith("\n"):
            raise ValueError("cut short")
        table = pd.read_csv(StringIO(text), keep_default_na=False, na_values=[""], **options)
    except ValueError:  # which pandas's parser errors are too
        raise DamagedFileError(f"{path}: empty, cut short or not a table; dvc repro makes it again") from None
    return _replace_in_text(table, GUARD, "")


def _replace_in_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    compiled, table = re.compile(pattern), table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = [compiled.sub(replacement, cell) if isinstance(cell, str) else cell for cell in table[column]]
    return table.rename(columns=lambda name: compiled.sub(replacement, name) if isinstance(name, str) else name)
