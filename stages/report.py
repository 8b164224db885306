"""Gather every table and figure into metrics/report.md.

This script only reads and arranges. `tictac.report.figures` draws, and the `_sections` modules beside it write. The
report is made of parts. One whose results are stale is left out and named, which happens under `make report` only.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stages import files, params
from stages.support.networks import BUILT_IN
from tictac.core.csv_tables import read_csv
from tictac.core.emptied import is_gone
from tictac.core.tensor_file import read_arrays
from tictac.core.whole_files import replacing
from tictac.dataset.redraw import RedrawSettings
from tictac.dataset.render import Heatmap, chances, offsets
from tictac.game.board import LABEL_NAMES
from tictac.game.examples import Examples
from tictac.game.game import Game
from tictac.report import agent_sections, figures, generalist, vision_sections
from tictac.report.figures import TILES_PER_ROW, Tile
from tictac.report.generalist_picture import the_test
from tictac.report.occlusion_picture import occlusion_maps

GLYPHS_SHOWN = 16  # of each pool


class Part(NamedTuple):
    paragraphs: list[str]
    figures: dict[str, Figure]  # by the name of its file


class TdTables(NamedTuple):
    """Wins per block, with a column per number of games."""

    means: pd.DataFrame  # a row per setting and alpha
    spread: pd.DataFrame  # likewise
    published: pd.DataFrame  # a row per alpha


def read_metrics(*names: str) -> dict[str, Any]:
    """Several files of metrics as one mapping. Their top-level keys differ."""
    texts = [(files.METRICS / f"{name}.json").read_text("utf-8") for name in names]
    return {key: value for text in texts for key, value in json.loads(text).items()}


def read_td_tables() -> TdTables:
    # As text, since an alpha may be "0.07 to 0.01", and a setting may be called anything.
    curves = read_csv(files.METRICS / "td_curves.csv", converters=dict.fromkeys(("setting", "alpha", "games"), str))
    by_row = curves.set_index(["setting", "alpha", "games"])
    return TdTables(
        means=by_row["wins"].unstack(sort=False),
        spread=by_row["spread"].unstack(sort=False),
        published=pd.read_csv("assets/published/td_sweep.csv", index_col="alpha"),
    )


def sample_tiles(examples: Examples) -> dict[str, list[Tile]]:
    """A row per label. Images are stored by number of marks, so even steps run from openings to full boards."""
    rows = {}
    for label, name in enumerate(LABEL_NAMES):
        images = examples.images[examples.labels == label]
        picks = np.linspace(0, len(images) - 1, min(len(images), TILES_PER_ROW)).astype(int)
        rows[name if name == "tie" else f"{name} winning"] = [(image, "") for image in images[picks]]
    return rows


def mistake_tiles(predictions: pd.DataFrame, examples: Examples, model: str) -> list[Tile]:
    """A model's mistakes on those images, shuffled so that the first few are not all openings."""
    wrong = predictions[(predictions["model"] == model) & (predictions["label"] != predictions["predicted"])]
    tiles = []
    for row in wrong.sample(frac=1, random_state=0).to_dict("records"):
        cause = ""  # unknown, for a network that does not name the cells
        if pd.notna(row["board_read"]):
            cause = "misjudged" if row["board_read"] == row["board"] else "misread"
        caption = f"true {LABEL_NAMES[row['label']]}, said {LABEL_NAMES[row['predicted']]}\n{cause}"
        tiles.append((examples.images[row["image"]], caption))
    return tiles


def data_part() -> Part:
    heatmap, (pools, _) = params.read("heatmap", Heatmap), read_arrays(files.DRAWING, "drawing")
    glyphs = {
        name: [(glyph, "") for glyph in pools[name][:GLYPHS_SHOWN]] for name in ("x", "o", "horizontal", "vertical")
    }
    tiles, lines = (pd.Series(chances(weights), offsets(weights)) for weights in (heatmap.tiles, heatmap.lines))
    examples, metrics = Examples.load(files.IMAGES), read_metrics("positions", "labels", "split")
    drawn = {
        "samples": figures.gallery(sample_tiles(examples), row_height=1.25),
        "glyphs": figures.gallery(glyphs, row_height=1.1),
        "heatmap": figures.heatmaps(tiles, lines),
    }
    return Part(vision_sections.data_section(str(examples.game), params.read("label.method", str), metrics), drawn)


def accuracy_part() -> Part:
    accuracy, redrawn = read_metrics("accuracy"), params.read("test_images", RedrawSettings).changes()
    drawn = {
        "loss": figures.loss_curves({name: read_csv(files.curve_path(name)) for name in accuracy}),
        "confusion": figures.confusions(read_csv(files.DATA / "predictions.csv")),
    }
    by_leakage = {name: json.loads(files.answers_path(name).with_suffix(".json").read_bytes()) for name in accuracy}
    about_the_images = vision_sections.about_the_test_images(redrawn, read_csv(files.TEST_PICTURES))
    return Part(vision_sections.accuracy_section(accuracy, about_the_images, by_leakage), drawn)


def shift_part() -> Part:
    scores = read_csv(files.METRICS / "accuracy_by_shift.csv")
    return Part(vision_sections.shift_section(), {"shift": figures.accuracy_by_shift(scores)})


def folds_part() -> Part:
    unseen = read_csv(files.DATA / "unseen_scores.csv")
    return Part(vision_sections.unseen_section(unseen), {"unseen": figures.unseen_by_marks(unseen)})


def generalist_part() -> Part:
    examples, unseen = Examples.load(files.IMAGES), read_csv(files.DATA / "unseen_scores.csv")
    scores = generalist.by_marks(read_csv(files.DATA / "generalist_predictions.csv"))
    games = map(Game.from_keys, json.loads((files.DATA / "generalist_games.json").read_text("utf-8"))["train"])
    drawn = {
        "generalist_test": the_test(list(games), examples.game, examples.images[len(examples) // 8]),
        "generalist": figures.unseen_by_marks(pd.concat([unseen, scores])),
    }
    return Part(generalist.generalist_section(scores, unseen), drawn)


def mistakes_part() -> Part:
    on_test, on_fresh = (read_csv(files.DATA / name) for name in ("predictions.csv", "fresh_predictions.csv"))
    examples, fresh = Examples.load(files.TEST_IMAGES), Examples.load(files.FRESH_IMAGES)
    on_test["image"] = on_test.groupby("model").cumcount()  # its row among the test images
    # A good model makes too few mistakes on the test images to fill a row, so those on fresh images follow.
    mistakes = {
        name: (mistake_tiles(on_test, examples, name) + mistake_tiles(on_fresh, fresh, name))[:TILES_PER_ROW]
        for name in on_test["model"].unique()
    }
    drawn = {
        "occlusion": occlusion_maps(json.loads((files.DATA / "occlusion.json").read_text("utf-8")), examples.game),
        "mistakes": figures.gallery(mistakes, row_height=1.6),
    }
    by_kind, by_cause = (read_csv(files.DATA / f"errors_by_{name}.csv") for name in ("kind", "cause"))
    return Part(vision_sections.mistakes_section(by_kind, by_cause), drawn)


def players_part() -> Part:
    return Part(agent_sections.players_section(read_csv(files.METRICS / "players.csv")), {})


def qlearn_part() -> Part:
    curve, metrics = read_csv(files.curve_path("qlearn")), read_metrics("qlearn")["qlearn"]
    return Part(agent_sections.qlearn_section(metrics, curve["episodes"].iloc[-1]), {"qlearn": figures.q_curve(curve)})


def dqn_part() -> Part:
    q_curve, curve = (read_csv(files.curve_path(name)) for name in ("qlearn", "dqn"))
    drawn = {"dqn": figures.dqn_curves(curve, q_curve, read_csv(files.METRICS / "players.csv"))}
    return Part(agent_sections.dqn_section(read_metrics("dqn")["dqn"], curve), drawn)


def selfplay_part() -> Part:
    return Part(agent_sections.selfplay_section(read_csv(files.DATA / "selfplay_runs.csv")), {})


def alphazero_part() -> Part:
    drawn = {"alphazero": figures.strength_curve(read_csv(files.curve_path("alphazero")))}
    return Part(agent_sections.alphazero_section(read_metrics("alphazero")["alphazero"]), drawn)


def alpha_sweep_part() -> Part:
    td, seeds = read_td_tables(), params.read("td.seeds", int)
    return Part(agent_sections.td_section(*td, read_metrics("td_sweep"), seeds), {"td_sweep": figures.td_curves(*td)})


# In the report's order, each with the files that show it to be current. A stale stage's outputs in metrics/ have been
# emptied, and those in data/ are missing where it has not run.
PARTS: dict[str, tuple[Callable[[], Part], list[str]]] = {
    "the accuracy table": (accuracy_part, ["metrics/accuracy.json", "data/predictions.csv"]),
    "other shifts": (shift_part, ["metrics/accuracy_by_shift.csv"]),
    "the five folds": (folds_part, ["metrics/unseen.json", "data/unseen_scores.csv"]),
    "the generalist": (
        generalist_part,
        ["metrics/generalist.json", "metrics/unseen.json", "data/generalist_predictions.csv", "data/unseen_scores.csv"],
    ),
    "why a model errs": (
        mistakes_part,
        ["metrics/accuracy.json", "metrics/accuracy_by_shift.csv", "data/predictions.csv", "data/occlusion.json"],
    ),
    "the data": (data_part, ["metrics/split.json", "data/split.csv"]),
    "all players": (players_part, ["metrics/players.csv"]),
    "Q-learning": (qlearn_part, ["metrics/qlearn.json"]),
    "deep Q-learning": (dqn_part, ["metrics/dqn.json", "metrics/qlearn.json", "metrics/players.csv"]),
    "self-play": (selfplay_part, ["metrics/selfplay.json", "data/selfplay_runs.csv"]),
    "alphazero": (alphazero_part, ["metrics/alphazero.json"]),
    "the alpha sweep": (alpha_sweep_part, ["metrics/td_sweep.json"]),
}


def save_figures(drawn: dict[str, Figure]) -> None:
    """As PNG beside the report, and as PDF for papers."""
    for folder, ending in ((files.METRICS / "figures", "png"), (files.DATA / "figures", "pdf")):
        for name, figure in drawn.items():
            with replacing(folder / f"{name}.{ending}") as partial:
                # Without a date, equal figures are equal files.
                figure.savefig(partial, dpi=100, metadata={"CreationDate": None})


def main() -> None:
    current = {name: make() for name, (make, needs) in PARTS.items() if not any(is_gone(Path(path)) for path in needs)}
    untested = [name for name in BUILT_IN if is_gone(files.METRICS / f"test_{name}.json")]
    lacking = [*(f"the network {name}" for name in untested), *(name for name in PARTS if name not in current)]
    paragraphs = ["# Results", "Written by the `report` stage from the last run of `params.yaml`."]
    if lacking:
        paragraphs.append(
            f"**Left out:** {', '.join(lacking)}. Their stages are out of date, have not run here, or do not apply to "
            "this board. `make repro` runs those that do."
        )
    for part in current.values():
        save_figures(part.figures)
        paragraphs += part.paragraphs
    files.write_text(files.REPORT, "\n\n".join(paragraphs) + "\n")


if __name__ == "__main__":
    main()
