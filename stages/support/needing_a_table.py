"""For the stages that need a table of every position."""

from collections.abc import Callable
from pathlib import Path

from stages import ROOT, files
from tictac.core.tensor_file import NOT_TRAINED, write_arrays


def run_if_a_table_fits(name: str, main: Callable[[], None]) -> None:
    """Otherwise the stage says so and leaves its outputs empty, since DVC needs them to exist."""
    game = files.read_game()
    if game.fits_a_table:
        main()
        return
    from tictac.project.pipeline import read_pipeline
    from tictac.project.stale_results import empty

    print(f"{name} does not apply: it needs a table of every position, and {game} has too many.")
    for path in map(Path, read_pipeline(ROOT)[name].outs):
        if path.suffix == ".safetensors":
            write_arrays(path, NOT_TRAINED, {})
        else:
            empty([str(path if path.suffix else path / "empty")], Path())
