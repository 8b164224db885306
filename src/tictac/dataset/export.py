"""The data set in formats that other programs read, laid out as Hugging Face's `datasets` expects."""

import json
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from tqdm import tqdm

from tictac.core.csv_tables import write_csv
from tictac.game.board import EMPTY, LABEL_NAMES, OPEN, TIE, O, X, outcomes, to_text
from tictac.game.examples import NO_RESULT, Examples


def describe(examples: Examples, parts: np.ndarray) -> pd.DataFrame:
    """A row for each image."""
    results = examples.move_results if examples.move_results is not None else np.full(examples.boards.shape, NO_RESULT)
    is_move = (examples.boards == EMPTY) & (outcomes(examples.game, examples.boards) == OPEN)[:, None]
    letters = np.select([~is_move, results == TIE, results == O, results == X], [".", "T", "O", "X"], "?")
    columns = {
        "file_name": [f"{number:06}.png" for number in range(len(examples))],
        "board": to_text(examples.boards),
        "label": examples.labels.astype(np.int64),
        "part": parts,
        "move_results": ["".join(row) for row in letters],
    }
    return pd.DataFrame(columns)


def write_png_files(images: np.ndarray, rows: pd.DataFrame, folder: Path) -> None:
    """`rows` are some of those of `describe`, and index `images`."""
    write_csv(folder / "metadata.csv", rows)
    for name, png in zip(rows["file_name"], _encoded(images, rows), strict=True):
        (folder / name).write_bytes(png)


def write_parquet(images: np.ndarray, rows: pd.DataFrame, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    pictures = [
        {"bytes": png, "path": name} for name, png in zip(rows["file_name"], _encoded(images, rows), strict=True)
    ]
    columns = {"image": pictures, **{name: rows[name].tolist() for name in rows if name != "file_name"}}
    # Without this, `datasets` would give an image as its bytes, and a label without its name.
    features = {"image": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": LABEL_NAMES}}
    parquet.write_table(pa.table(columns, metadata={"huggingface": json.dumps({"info": {"features": features}})}), path)


def _encoded(images: np.ndarray, rows: pd.DataFrame) -> list[bytes]:
    files = []
    for number in tqdm(rows.index, "Encoding", leave=False, disable=None):
        file = BytesIO()
        Image.fromarray(images[number]).save(file, "PNG")
        files.append(file.getvalue())
    return files
