"""The tables of a study: a row per run, and the runs' learning curves in a folder beside it."""

import json
import re
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tictac.core.console import printable
from tictac.core.csv_tables import GUARD, write_csv
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.text_tables import decimal_mark_of, read_number, read_table
from tictac.core.whole_files import require_replaceable

FOLDER = Path("metrics/studies")
SETTING = "params."  # starts the name of a column that holds a setting
ABOUT = ("run", "seed", "commit", "uncommitted_edits", "overrides", "origin")  # any other column is a metric
_ABOUT_A_CURVE = ("run", "curve", "x_name")
_SUMMARY = re.compile(
    r"(?i)total|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|sd|st(d|andard)?[ .]*(dev.*)?"
)
_WORDS = {"": None, "nan": None, "true": True, "false": False}


class Study(NamedTuple):
    runs: pd.DataFrame  # settings are text; metrics are numbers, or True and False
    curves: pd.DataFrame  # run, curve, x_name, x, then a column for each figure of any curve

    @property
    def settings(self) -> list[str]:
        return [column for column in self.runs if column.startswith(SETTING)]

    @property
    def metrics(self) -> list[str]:
        return [column for column in self.runs if column not in ABOUT and not column.startswith(SETTING)]

    def save(self, path: Path) -> None:
        # The curves first. Those of runs that the table lacks do no harm, should it fail to be written.
        if len(self.curves):
            write_csv(_curves_path(path), self.curves, float_format="%.8g")
        write_csv(path, self.runs.map(as_number_if_negative), float_format="%.12g")
        if not len(self.curves):
            _curves_path(path).unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path) -> "Study":
        runs, separator = _cells(path, ("run", "seed"))
        study = cls(runs, _load_curves(_curves_path(path)) if exists(_curves_path(path)) else pd.DataFrame())
        mark = _decimal_mark(path, runs[[*study.metrics, *study.settings]], separator)
        runs["seed"] = [_seed(row["run"], row["seed"], f"{path}, line {line}") for line, row in runs.iterrows()]
        for column in study.settings:
            runs[column] = [setting_as_text(_number_or_text(cell, mark)) for cell in runs[column]]
        for line, origin in runs["origin"].items() if "origin" in runs else ():
            _require_origin(origin, f"{path}, line {line}")
        _read_values(path, runs, study.metrics, mark)
        return study


def require_replaceable_study(option: str, path: Path) -> None:
    for file, columns in ((path, ("run", "seed")), (_curves_path(path), ("run", "curve"))):
        require_replaceable(option, file, lambda old, columns=columns: _has_columns(old, columns))  # type: ignore[misc]


def setting_as_text(value: Any) -> str:
    """One spelling for each value, so that 0.20 and 0.2, or TRUE and true, are one setting."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = json.loads(value.lower() if value.lower() in ("true", "false", "null") else value)
    return value if isinstance(value, str) else json.dumps(_with_whole_numbers(value), default=str)


def as_number_if_negative(cell: object) -> object:
    """Settings are kept as text, and a CSV file would get an apostrophe before text that starts with a minus."""
    return Decimal(cell) if isinstance(cell, str) and re.fullmatch(r"-\d+(\.\d+)?", cell) else cell


def _with_whole_numbers(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_whole_numbers, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _curves_path(path: Path) -> Path:
    return path.parent / "curves" / path.name


def _has_columns(path: Path, columns: tuple[str, ...]) -> bool:
    with suppress(InputError):
        return bool(read_table(path, columns))
    return False


def _load_curves(path: Path) -> pd.DataFrame:
    curves, separator = _cells(path, (*_ABOUT_A_CURVE, "x"))
    figures = [column for column in curves if column not in _ABOUT_A_CURVE]
    _read_values(path, curves, figures, _decimal_mark(path, curves[figures], separator))
    return curves.astype({column: float for column in figures if column in curves}).reset_index(drop=True)


def _cells(path: Path, wanted: tuple[str, ...]) -> tuple[pd.DataFrame, str]:
    """As text, indexed by line. A column without a name is pandas's index, or empty."""
    header, rows, separator = read_table(path, wanted)
    names = {index: _column_name(name, wanted) for index, name in enumerate(header) if name}
    twice = next((name for name in names.values() if list(names.values()).count(name) > 1), None)
    if twice:
        raise InputError(f"{path}: has two columns called {twice}")
    for line, row in rows.items():
        if len(row) <= max(names) or any(cell for index, cell in enumerate(row) if index and index not in names):
            raise InputError(f"{path}, line {line}: has {len(row)} cells, where the header has {len(names)}")
    names = {index: name for index, name in names.items() if not name.startswith("Unnamed: ")}
    table = {name: [re.sub(GUARD, "", row[index]) for row in rows.values()] for index, name in names.items()}
    return pd.DataFrame(table, index=list(rows), dtype=object), separator


def _column_name(name: str, wanted: tuple[str, ...]) -> str:
    if name.lower().startswith(SETTING):
        return SETTING + name[len(SETTING) :]
    return name.lower() if name.lower() in (*ABOUT, *wanted) else re.sub(GUARD, "", name)


def _decimal_mark(path: Path, table: pd.DataFrame, separator: str) -> str:
    cells = {cell: f"line {line}: {column}" for column in table for line, cell in table[column][::-1].items()}
    try:
        return decimal_mark_of(((place, cell) for cell, place in reversed(cells.items())), separator)
    except InputError as error:
        raise InputError(f"{path}, {error}") from None


def _seed(run: str, seed: str, where: str) -> str:
    whole = re.fullmatch(r"(-?\d+)([.,]0*)?", seed)
    if not run or _SUMMARY.fullmatch(run) or not whole:
        raise InputError(f"{where}: looks like a summary, not a run with its name and a whole seed; delete that row")
    return str(int(whole[1]))


def _require_origin(cell: str, where: str) -> None:
    with suppress(ValueError, TypeError, KeyError):
        if not cell or all(isinstance(json.loads(cell)[part], dict) for part in ("settings", "code", "inputs")):
            return
    raise InputError(f"{where}: its origin is damaged; restore that cell, or empty it")


def _number_or_text(cell: str, mark: str) -> float | str:
    number = read_number(cell, mark)
    return cell if number is None else number


def _read_values(path: Path, table: pd.DataFrame, columns: list[str], mark: str) -> None:
    """In place. A column in which no cell starts with a number, or is true or false, is somebody's remarks."""
    for column in columns:
        values = {line: _WORDS.get(cell.lower(), _number_or_text(cell, mark)) for line, cell in table[column].items()}
        words = {line: value for line, value in values.items() if isinstance(value, str)}
        has_values = any(not isinstance(value, str | None) for value in values.values())
        if words and not has_values and not any(re.match(r"\W*\d", word) for word in words.values()):
            print(printable(f"note: {path}: the column {column} holds words, so it is left out"), file=sys.stderr)
            del table[column]
        elif words:
            line, cell = next(iter(words.items()))
            raise InputError(
                f"{path}, line {line}: {column} = {cell!r}: should be a plain number, true, false or empty"
            )
        else:
            table[column] = pd.Series(values, dtype=object)
