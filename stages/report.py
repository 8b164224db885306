"""Gather every table and figure into metrics/report.md.

This script only reads and arranges. `tictac.report.figures` draws, and the `_sections` modules beside it write.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stages import files, params
from tictac.core.csv_tables import read_csv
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
    def by_setting(path: Path) -> pd.DataFrame:
        # As text, since an alpha may be "0.07 to 0.01", and a setting may be called anything.
        return read_csv(path, converters={"setting": str, "alpha": str}).set_index(["setting", "alpha"])

    return TdTables(
        means=by_setting(files.METRICS / "td_sweep.csv"),
        spread=by_setting(files.DATA / "td_sweep_spread.csv"),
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


def data_figures(examples: Examples) -> dict[str, Figure]:
    heatmap, (pools, _) = params.read("heatmap", Heatmap), read_arrays(files.DRAWING, "drawing")
    glyphs = {
        name: [(glyph, "") for glyph in pools[name][:GLYPHS_SHOWN]] for name in ("x", "o", "horizontal", "vertical")
    }
    tiles, lines = (pd.Series(chances(weights), offsets(weights)) for weights in (heatmap.tiles, heatmap.lines))
    return {
        "samples": figures.gallery(sample_tiles(examples), row_height=1.25),
        "glyphs": figures.gallery(glyphs, row_height=1.1),
        "heatmap": figures.heatmaps(tiles, lines),
    }


def model_figures(examples: Examples) -> dict[str, Figure]:
    on_test, on_fresh = (read_csv(files.DATA / name) for name in ("predictions.csv", "fresh_predictions.csv"))
    fresh, models = Examples.load(files.FRESH_IMAGES), on_test["model"].unique()
    images = examples.images.copy()
    images[on_test["image"].unique()] = Examples.load(files.TEST_IMAGES).images  # which may have been drawn afresh
    examples, curves = replace(examples, images=images), {name: read_csv(files.curve_path(name)) for name in models}
    # A good model makes too few mistakes on the test images to fill a row, so those on fresh images follow.
    mistakes = {name: mistake_tiles(on_test, examples, name) + mistake_tiles(on_fresh, fresh, name) for name in models}
    return {
        "loss": figures.loss_curves(curves),
        "shift": figures.accuracy_by_shift(read_csv(files.METRICS / "accuracy_by_shift.csv")),
        "occlusion": occlusion_maps(json.loads((files.DATA / "occlusion.json").read_text("utf-8")), examples.game),
        "confusion": figures.confusions(on_test),
        "mistakes": figures.gallery({name: tiles[:TILES_PER_ROW] for name, tiles in mistakes.items()}, row_height=1.6),
    }


def generalist_test(examples: Examples) -> Figure:
    games = json.loads((files.DATA / "generalist_games.json").read_text("utf-8"))["train"]
    return the_test([Game.from_keys(game) for game in games], examples.game, examples.images[len(examples) // 8])


def save_figures(drawn: dict[str, Figure]) -> None:
    """As PNG beside the report, and as PDF for papers."""
    for folder, ending in ((files.METRICS / "figures", "png"), (files.DATA / "figures", "pdf")):
        for name, figure in drawn.items():
            with replacing(folder / f"{name}.{ending}") as partial:
                # Without a date, equal figures are equal files.
                figure.savefig(partial, dpi=100, metadata={"CreationDate": None})


def about_the_agents(metrics: dict[str, Any]) -> tuple[dict[str, Figure], list[str]]:
    q_curve, dqn_curve = (read_csv(files.curve_path(name)) for name in ("qlearn", "dqn"))
    players = read_csv(files.METRICS / "players.csv")
    drawn = {"qlearn": figures.q_curve(q_curve), "dqn": figures.dqn_curves(dqn_curve, q_curve, players)}
    return drawn, [
        *agent_sections.players_section(players),
        *agent_sections.qlearn_section(metrics["qlearn"], q_curve["episodes"].iloc[-1]),
        *agent_sections.dqn_section(metrics["dqn"], dqn_curve),
        *agent_sections.selfplay_section(read_csv(files.DATA / "selfplay_runs.csv")),
    ]


def main() -> None:
    examples, td = Examples.load(files.IMAGES), read_td_tables()
    unseen, metrics = (
        read_csv(files.DATA / "unseen_scores.csv"),
        read_metrics("positions", "labels", "split", "qlearn", "dqn", "td_sweep", "alphazero"),
    )
    generalists = generalist.by_marks(read_csv(files.DATA / "generalist_predictions.csv"))
    by_kind, by_cause = (read_csv(files.DATA / f"errors_by_{name}.csv") for name in ("kind", "cause"))
    no_agents = ["## The agents", "Their stages do not apply, since this board is too large for a table."]
    agent_figures, agents = about_the_agents(metrics) if examples.game.fits_a_table else ({}, no_agents)

    save_figures(
        {
            **data_figures(examples),
            **model_figures(examples),
            "unseen": figures.unseen_by_marks(unseen),
            "generalist_test": generalist_test(examples),
            "generalist": figures.unseen_by_marks(pd.concat([unseen, generalists])),
            **agent_figures,
            "alphazero": figures.strength_curve(read_csv(files.curve_path("alphazero"))),
            "td_sweep": figures.td_curves(*td),
        }
    )
    redrawn = params.read("test_images", RedrawSettings).changes()
    paragraphs = [
        "# Results",
        "Written by the `report` stage from the last run of `params.yaml`.",
        *vision_sections.accuracy_section(read_csv(files.METRICS / "accuracy.csv"), redrawn),
        *vision_sections.unseen_section(unseen),
        *generalist.generalist_section(generalists, unseen),
        *vision_sections.mistakes_section(by_kind, by_cause),
        *vision_sections.data_section(str(examples.game), params.read("label.method", str), metrics),
        *agents,
        *agent_sections.alphazero_section(metrics["alphazero"]),
        *agent_sections.td_section(*td, metrics["td"], params.read("td.seeds", int)),
    ]
    files.write_text(files.METRICS / "report.md", "\n\n".join(paragraphs) + "\n")


if __name__ == "__main__":
    main()
