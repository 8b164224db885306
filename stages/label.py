"""Say who is winning in every position."""

import numpy as np

from stages import files, params
from tictac.dataset.labels import LabelSettings, PositionSettings, label_positions
from tictac.dataset.proved_labels import label_a_sample
from tictac.game.board import LABEL_NAMES
from tictac.game.positions import Positions


def main() -> None:
    settings, wanted = params.read("label", LabelSettings), params.read("positions", PositionSettings)
    game = files.read_game()
    if game.fits_a_table:
        labels, sample = label_positions(Positions.load(files.POSITIONS), settings, wanted), {}
    else:
        labels, unknown = label_a_sample(game, settings, wanted)
        sample = {"sample": {"drawn": len(labels) + unknown, "unknown": unknown}}
        print(f"Proved the result of {len(labels):,} positions, and left out {unknown:,} as unknown.")
    labels.save(files.LABELS)
    labels.write_csv(files.DATA / "labels.csv")
    used = labels.in_subset
    counts = dict(zip(LABEL_NAMES, np.bincount(labels.label[used], minlength=3).tolist(), strict=True))
    agreeing = int((labels.label == labels.minimax)[used].sum())
    files.write_metrics("labels", {"labels": {**counts, "agree_with_minimax": agreeing}} | sample)


if __name__ == "__main__":
    main()
