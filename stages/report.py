"""Gather every table and figure into metrics/report.md."""

import json
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from stages import files, params
from tictac.core.tensor_file import read_arrays
from tictac.dataset.render import Heatmap, offsets
from tictac.game.board import LABEL_NAMES
from tictac.game.examples import Examples
from tictac.report import agent_sections, figures, vision_sections


def metrics_of(*names: str) -> dict[str, Any]:
    texts = [(files.METRICS / f"{name}.json").read_text() for name in names]
    return {key: value for text in texts for key, value in json.loads(text).items()}


def table_of(name: str, **options: Any) -> pd.DataFrame:
    return pd.read_csv(f"{name}.csv", **options)


def data_figures(examples: Examples) -> dict[str, Figure]:
    heatmap, (pools, _) = params.read("heatmap", Heatmap), read_arrays(files.DRAWING, "drawing")
    samples = {}
    for label, name in enumerate(LABEL_NAMES):
        images = examples.images[examples.labels == label]
        picks = np.linspace(0, len(images) - 1, min(len(images), figures.TILES_PER_ROW)).astype(int)
        samples[name if name == "tie" else f"{name} winning"] = [(image, "") for image in images[picks]]
    glyphs = {name: [(glyph, "") for glyph in pools[name][:16]] for name in ("x", "o", "horizontal", "vertical")}
    shifts = (pd.Series(weights, offsets(weights)) / sum(weights) for weights in (heatmap.tiles, heatmap.lines))
    return {
        "samples": figures.gallery(samples, 1.25),
        "glyphs": figures.gallery(glyphs, 1.1),
        "heatmap": figures.heatmaps(*shifts),
    }


def model_figures(examples: Examples) -> dict[str, Figure]:
    predictions, fresh = pd.read_csv(files.DATA / "predictions.csv"), Examples.load(files.FRESH_IMAGES)
    mistakes: dict[str, list[figures.Tile]] = {name: [] for name in predictions["model"].unique()}
    for rows, source in ((predictions, examples), (pd.read_csv(files.DATA / "fresh_predictions.csv"), fresh)):
        for row in rows[rows["label"] != rows["predicted"]].sample(frac=1, random_state=0).to_dict("records"):
            cause = (
                "" if pd.isna(row["board_read"]) else "misjudged" if row["board_read"] == row["board"] else "misread"
            )
            caption = f"true {LABEL_NAMES[row['label']]}, said {LABEL_NAMES[row['predicted']]}\n{cause}"
            mistakes[row["model"]].append((source.images[row["image"]], caption))
    return {
        "loss": figures.loss_curves({name: table_of(f"metrics/curves/{name}") for name in mistakes}),
        "confusion": figures.confusions(predictions),
        "mistakes": figures.gallery({name: tiles[: figures.TILES_PER_ROW] for name, tiles in mistakes.items()}, 1.6),
    }


def main() -> None:
    examples, unseen, q_curve = (
        Examples.load(files.IMAGES),
        table_of("data/unseen_scores"),
        table_of("metrics/curves/qlearn"),
    )
    means, spread = (
        table_of(name, dtype={"setting": str, "alpha": str}).set_index(["setting", "alpha"])
        for name in ("metrics/td_sweep", "data/td_sweep_spread")
    )
    td = means, spread, pd.read_csv("assets/published/td_sweep.csv", index_col="alpha")
    drawn = data_figures(examples) | model_figures(examples)
    drawn |= {
        "unseen": figures.unseen_by_marks(unseen),
        "qlearn": figures.q_curve(q_curve),
        "td_sweep": figures.td_curves(*td),
    }
    for folder, ending in ((files.METRICS, "png"), (files.DATA, "pdf")):
        (folder / "figures").mkdir(parents=True, exist_ok=True)
        for name, figure in drawn.items():
            figure.savefig(folder / "figures" / f"{name}.{ending}", dpi=100, metadata={"CreationDate": None})

    metrics = metrics_of("positions", "labels", "split", "qlearn", "td_sweep")
    blocks = [
        "# Results",
        "Written by the `report` stage from the last run of `params.yaml`.",
        *vision_sections.accuracy_section(table_of("metrics/accuracy")),
        *vision_sections.unseen_section(unseen),
        *vision_sections.mistakes_section(table_of("data/errors_by_kind"), table_of("data/errors_by_cause")),
        *vision_sections.data_section(str(examples.shape), params.read("label.method", str), metrics),
        *agent_sections.players_section(table_of("metrics/players")),
        *agent_sections.qlearn_section(metrics["qlearn"], q_curve["episodes"].iloc[-1]),
        *agent_sections.td_section(*td, metrics["td"], params.read("td.seeds", int)),
        *agent_sections.selfplay_section(table_of("data/selfplay_runs")),
    ]
    files.write_text(files.METRICS / "report.md", "\n\n".join(blocks) + "\n")


if __name__ == "__main__":
    main()
