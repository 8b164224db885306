"""`tictac export images`: the data set, for people who do not have this package."""

from importlib.util import find_spec
from pathlib import Path

from tictac.core.errors import InputError
from tictac.core.paths import exists, find_project
from tictac.core.whole_files import new_folder, replacing, require_replaceable
from tictac.dataset.export import describe, write_parquet, write_png_files
from tictac.dataset.split_file import read_parts
from tictac.game.examples import Examples
from tictac.project.notices import why_out_of_date


def export_images(out: Path | None, *, as_parquet: bool) -> None:
    """Into a folder, by part; or all into one file, if `out` ends in .parquet."""
    if not out:
        raise InputError("the images need --out PATH, such as --out images")
    if as_parquet and not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow, which the extra `export` installs")
    data = (find_project(Path()) or Path()) / "data"
    if not exists(data / "split.csv"):
        raise InputError("there are no images here yet; run dvc repro split in the project's folder")
    problem = why_out_of_date(data / "split.csv")
    if problem:  # the copy would carry no sign of it
        raise InputError(f"the images are out of date: {problem}; run dvc repro split")
    examples = Examples.load(data / "images.safetensors")
    rows = describe(examples, read_parts(data / "split.csv", len(examples)))

    if as_parquet and out.suffix.lower() == ".parquet":
        require_replaceable("--out", out, lambda old: old.read_bytes().startswith(b"PAR1"))
        with replacing(out) as partial:
            write_parquet(examples.images, rows, partial)
    else:
        with new_folder("--out", out) as partial:
            for part, of_part in rows.groupby("part"):
                if as_parquet:
                    write_parquet(examples.images, of_part, partial / f"{part}.parquet")
                else:
                    write_png_files(examples.images, of_part, partial / str(part))
    counts = ", ".join(f"{count:,} {part}" for part, count in rows["part"].value_counts().items())
    print(f"Wrote {len(rows):,} images to {out}: {counts}.")
