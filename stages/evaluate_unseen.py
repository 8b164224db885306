"""Judge every position with a network that saw neither it nor any mirror image of it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.dataset.labels import Labels
from tictac.dataset.move_leaks import without_leaks
from tictac.dataset.splits import TEST, TRAIN, VALIDATION, class_folds
from tictac.game.board import board_keys, count_marks, to_text
from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes
from tictac.report.unseen import breakdown, summary
from tictac.training.device import processor
from tictac.training.run import Tracking
from tictac.vision.networks.plain import as_read_by
from tictac.vision.predict import predict
from tictac.vision.trainer import Trainer
from tictac.vision.unseen_recipe import UnseenSettings


def one_fresh_image_each(labels: Labels) -> Examples:
    """Of every drawn position, in the order of their keys, and with minimax labels."""
    fresh = Examples.load(files.FRESH_IMAGES)
    fresh = fresh[np.unique(board_keys(fresh.boards), return_index=True)[1]]
    return replace(fresh, labels=labels.minimax[labels.rows_of(fresh.boards)])


def folds_of(fresh: Examples, settings: UnseenSettings, seed: int) -> np.ndarray:
    """The part of each position in each fold: (folds, positions)."""
    classes = symmetry_classes(fresh.game, fresh.boards)
    return class_folds(classes, fresh.labels, settings.folds, settings.validation, seed)


def main() -> None:
    settings, seed = params.read("unseen", UnseenSettings), derive_seed(params.read("seed", int), "unseen")
    device = set_up_torch()
    labels = Labels.load(files.LABELS)
    fresh, examples = one_fresh_image_each(labels), Examples.load(files.IMAGES)
    position_of_image = np.searchsorted(board_keys(fresh.boards), board_keys(examples.boards))
    examples = replace(examples, labels=fresh.labels[position_of_image], turned_labels=None)
    folds = folds_of(fresh, settings, seed)
    answers = {column: np.zeros(len(fresh), int) for column in ("fold", "predicted", "plain", "commonest")}
    folder = checkpoint_folder("unseen", settings, seed, device, *vars(examples).values())
    for fold, parts in enumerate(folds):
        train, validation = (examples[parts[position_of_image] == part] for part in (TRAIN, VALIDATION))
        train, test = without_leaks(train, fresh.boards[parts != TRAIN]), parts == TEST
        shown = fresh[test]
        answers["fold"][test] = fold
        answers["commonest"][test] = np.bincount(train.labels).argmax()
        for column, architecture in (("predicted", settings.architecture), ("plain", "plain")):
            own_seed = derive_seed(seed, fold, architecture)
            model, recipe = (settings.baseline if column == "plain" else settings.network)(fresh.game, own_seed)
            trainer = Trainer(
                model.network,
                recipe,
                train=train,
                validation=validation,
                device=device,
                seed=own_seed,
                name="unseen",
                own=model.own,
            )
            title, part = f"{architecture}, fold {fold + 1} of {len(folds)}", 2 * fold + (column == "plain")
            trainer.fit(Tracking(folder / f"{column}-{fold}.safetensors", title=title, part=(part, 2 * len(folds))))
            answers[column][test] = predict(model.network, shown.images).labels
            if column == "predicted" and settings.shares_reader():
                train, validation, shown = (as_read_by(model.network, each) for each in (train, validation, shown))
    facts = {
        "heuristic": labels.heuristic[labels.rows_of(fresh.boards)],
        "minimax": fresh.labels,
        "marks": count_marks(fresh.boards),
        "symmetry_class": symmetry_classes(fresh.game, fresh.boards),
    }
    rows = pd.DataFrame({"board": to_text(fresh.boards), **answers, **facts})
    files.write_table(files.DATA / "unseen_predictions.csv", rows)
    files.write_table(files.DATA / "unseen_scores.csv", breakdown(rows, settings.architecture))
    metrics = {"unseen": summary(rows)}
    files.write_metrics("unseen", metrics | processor(device))


if __name__ == "__main__":
    main()
