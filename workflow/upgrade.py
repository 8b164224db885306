"""Bring params.yaml, the files in experiments/ and the tables of runs up to date, without running anything.

Tables that lie outside metrics/studies/ are named as arguments.
"""

import csv
import io
import re
import sys
from pathlib import Path

from tictac.core.study import FOLDER as STUDIES
from tictac.core.text_files import read_text
from tictac.core.whole_files import write_text
from tictac.project.upgrade import upgrade_file

EXPERIMENTS = Path("experiments")


def upgraded_experiment(text: str) -> str:
    """The setting score_test made a training test its network, which the stage test@NAME now does."""
    setting = re.compile(r"""(?:-S|--set-param)[ =]*['"]?\+*score_test=(\w+)['"]?[ \t]*""")
    if any(value.lower() == "true" for value in setting.findall(text)):
        text = re.sub(r"(?m)^[^#\n]*", lambda line: _with_their_tests(line[0]), text)
    return setting.sub("", text)


def _with_their_tests(words: str) -> str:
    words = re.sub(r"(?<!\S)train_(cnn|resnet|effnet|thinker)(?!\S)", r"\g<0> test@\1", words)
    return re.sub(r"(?<!\S)train_own(@\S+)?(?!\S)", r"\g<0> test_own\1", words)


def upgraded_table(text: str) -> str:
    """Without the column of score_test, and with the test accuracy under the name that test@NAME gives it."""
    column = re.search(r'([,;\t])"?params\.score_test', text)
    if not column:
        return text
    text = re.sub(r"\btrain_([\w-]+)\.test_accuracy", r"test_\1.accuracy", text)
    text = re.sub(r'""score_test"": ""\w+"", ', "", text)  # in the column origin
    rows = list(csv.reader(io.StringIO(text), delimiter=column[1]))
    place = next(row.index("params.score_test") for row in rows if "params.score_test" in row)
    written = io.StringIO()
    csv.writer(written, delimiter=column[1], lineterminator="\n").writerows(
        row[:place] + row[place + 1 :] for row in rows
    )
    return written.getvalue()


def upgrade_studies(tables: list[Path]) -> None:
    """Every file in experiments/, and those tables."""
    files = [(path, upgraded_experiment) for path in sorted(EXPERIMENTS.rglob("[!.]*")) if path.is_file()]
    for path, upgraded in [*files, *((path, upgraded_table) for path in tables)]:
        if b"score_test" in path.read_bytes() and upgraded(read_text(path)) != read_text(path):
            write_text(path, upgraded(read_text(path)))
            print(f"Brought {path} up to date: it names test@NAME in the place of score_test.")


if __name__ == "__main__":
    upgrade_file()
    upgrade_studies([*sorted(STUDIES.glob("*.csv")), *map(Path, sys.argv[1:])])
