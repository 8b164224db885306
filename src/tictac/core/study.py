"""The tables of a study: a row per run, and the runs' learning curves in a folder beside it."""

import csv
import io
import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tictac.core.csv_tables import read_csv, write_csv
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.text_files import read_text

FOLDER = Path("metrics/studies")
SETTING = "params."  # starts the name of a column that holds a setting
ABOUT = ("run", "seed", "commit", "uncommitted_edits", "overrides")  # any other column is a metric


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
        write_csv(path, self.runs.map(as_number_if_negative), float_format="%.12g")
        _curves_path(path).unlink(missing_ok=True)
        if len(self.curves):
            write_csv(_curves_path(path), self.curves, float_format="%.8g")

    @classmethod
    def load(cls, path: Path) -> "Study":
        runs, separator = _cells(path)
        if sums := list(runs.index[runs["run"].str.lower().isin(["total", "sum", "mean", "average"])]):
            raise InputError(f"{path}, line {sums[0]}: looks like a summary, not a run; delete that row")
        if separator != ",":
            runs = runs.replace(r"^(-?\d+),(\d+([eE][-+]?\d+)?)$", r"\1.\2", regex=True)  # decimal commas
        has_curves = exists(_curves_path(path))
        study = cls(runs, read_csv(_curves_path(path), dtype={"run": str}) if has_curves else pd.DataFrame())
        for column in study.metrics:
            if not runs[column].str.fullmatch(r"(?i)true|false|[-+.\d].*").any():
                del runs[column]  # somebody's remarks
                continue
            values = [_value(cell, f"{path}, line {line}: {column}") for line, cell in runs[column].items()]
            runs[column] = pd.Series(values, runs.index, dtype=object)
        return study


def as_number_if_negative(cell: object) -> object:
    """Settings are kept as text, and a CSV file would get an apostrophe before text that starts with a minus."""
    return Decimal(cell) if isinstance(cell, str) and re.fullmatch(r"-\d+(\.\d+)?", cell) else cell


def _curves_path(path: Path) -> Path:
    return path.parent / "curves" / path.name


def _cells(path: Path) -> tuple[pd.DataFrame, str]:
    """As text, indexed by line. The table may have been through a spreadsheet, so its header is searched for."""
    text = read_text(path)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            numbered = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None
        rows = {line: row for line, row in numbered if any(row)}
        headers = [line for line, row in rows.items() if {"run", "seed"} <= {cell.lower() for cell in row}]
        if not headers:
            continue
        header = [cell.lower() for cell in rows[headers[0]]]
        if twice := next((name for name in header if name and header.count(name) > 1), None):
            raise InputError(f"{path}: has two columns called {twice}")
        body = {line: row for line, row in rows.items() if line > headers[0] and line not in headers}
        for line, row in body.items():
            if any(row[len(header) :]) or any(header[len(row) :]):
                raise InputError(f"{path}, line {line}: has {len(row)} cells, where the header has {len(header)}")
        if not body:
            break
        named = {index: _column_name(name) for index, name in enumerate(rows[headers[0]]) if name}
        table = {name: [row[index].removeprefix("'") for row in body.values()] for index, name in named.items()}
        return pd.DataFrame(table, index=list(body)), separator
    raise InputError(f"{path}: should have a row that names the columns run and seed, and rows below it")


def _column_name(name: str) -> str:
    if name.lower().startswith(SETTING):
        return SETTING + name[len(SETTING) :]
    return name.lower() if name.lower() in ABOUT else name


def _value(cell: str, where: str) -> float | bool | None:
    words = {"": None, "true": True, "false": False}
    if cell.lower() in words:
        return words[cell.lower()]
    try:
        return float(cell)
    except ValueError:
        raise InputError(f"{where} = {cell!r}: should be a plain number, true, false or empty") from None
