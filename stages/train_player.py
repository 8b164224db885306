"""Train the network of the `vision` player, on the very pictures that it will play from."""

from dataclasses import replace
from pathlib import Path

from pydantic import PositiveInt

from stages import files, params
from stages.support.needing_a_table import run_if_a_table_fits
from stages.support.training import build, fit
from tictac.core.seeds import derive_seed
from tictac.dataset.glyphs import Glyphs, load_glyphs
from tictac.dataset.render import render_plain
from tictac.dataset.sampling import marks_of_codes, spread_sample
from tictac.game.examples import Examples
from tictac.game.positions import Positions
from tictac.solver.tables import minimax
from tictac.vision.networks import thinker


def main() -> None:
    recipe = params.read("player", thinker.ThinkerRecipe)
    limit: int = params.read("render.max_positions", PositiveInt)
    positions = Positions.load(files.POSITIONS)
    pools = load_glyphs(Path(params.read("render.glyphs", str)), positions.shape)
    glyphs = Glyphs(*(pool[:1] for pool in pools))
    ids = spread_sample(
        marks_of_codes(positions.codes, positions.shape.cells),
        positions.shape.cells,
        limit,
        derive_seed(params.read("seed", int), "play"),
    )
    boards = positions.boards(ids)
    examples = Examples(positions.shape, render_plain(positions.shape, boards, glyphs), boards, minimax(positions)[ids])
    model = build("player", recipe, thinker.ARCHITECTURES, positions.shape)
    # The aim is to know these positions, not to generalise, so they are their own validation.
    metrics = fit("player", recipe, model, examples, examples)
    replace(model, extras=glyphs._asdict()).save(files.model_path("vision"))
    files.write_metrics("train_player", {"train_player": {"training_accuracy": metrics["validation_accuracy"]}})


if __name__ == "__main__":
    run_if_a_table_fits("train_player", main)
