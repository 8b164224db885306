"""The photo reader's answer to each labelled picture, as CSV. A folder holds its pictures and their labels.csv.

python -m benchmarks.real_pictures ordinary=FOLDER hard=FOLDER > metrics/real_pictures.csv
"""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd

from tictac.core.csv_tables import as_csv
from tictac.dataset.labels_file import match_rows, read_labels


def answers(folder: Path) -> pd.DataFrame:
    table = folder / "labels.csv"
    labels = read_labels(table)
    pictures = sorted(str(path) for path in folder.iterdir() if path.is_file())
    rows = match_rows(pictures, labels, table)
    judge = [sys.executable, "-c", "from tictac.app.cli import main; main()", "judge", "--json", *rows]
    results = map(json.loads, subprocess.check_output(judge, text=True).splitlines())
    return pd.DataFrame(
        {
            "file": rows[result["input"]],
            "label": labels[rows[result["input"]]] or "none",
            "read": result["board"] or "none",
            "confidence": result["confidence"],
            "sure": result["sure"],
        }
        for result in results
    )


if __name__ == "__main__":
    folders = dict(argument.split("=", 1) for argument in sys.argv[1:]) or sys.exit(__doc__)
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    tables = [answers(Path(folder)).assign(set=name, commit=commit) for name, folder in folders.items()]
    print(as_csv(pd.concat(tables)), end="")
