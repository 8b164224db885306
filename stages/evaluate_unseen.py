"""Judge every position with a network that saw neither it nor any mirror image of it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.dataset.labels import Labels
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


def load() -> tuple[Examples, Examples, np.ndarray, np.ndarray]:
    """With minimax labels: the images to train on, and one fresh image per position.

    Then the position that each training image shows, and the heuristic's label of each position.
    """
    labels, examples, fresh = Labels.load(files.LABELS), Examples.load(files.IMAGES), Examples.load(files.FRESH_IMAGES)
    keys, first = np.unique(board_keys(fresh.boards), return_index=True)
    ids, position_of_image = labels.rows_of(fresh.boards[first]), np.searchsorted(keys, board_keys(examples.boards))
    truth = labels.minimax[ids]
    examples, fresh = replace(examples, labels=truth[position_of_image]), replace(fresh[first], labels=truth)
    return examples, fresh, position_of_image, labels.heuristic[ids]


def folds_of(fresh: Examples, settings: UnseenSettings, seed: int) -> np.ndarray:
    """The part of each position in each fold: (folds, positions)."""
    classes = symmetry_classes(fresh.game, fresh.boards)
    return class_folds(classes, fresh.labels, settings.folds, settings.validation, seed)


def main() -> None:
    settings, seed = params.read("unseen", UnseenSettings), derive_seed(params.read("seed", int), "unseen")
    device = set_up_torch()
    examples, fresh, position_of_image, heuristic = load()
    folds = folds_of(fresh, settings, seed)
    answers = {column: np.zeros(len(fresh), int) for column in ("fold", "predicted", "plain", "commonest")}
    folder = checkpoint_folder("unseen", settings, seed, device, *vars(examples).values())
    for fold, parts in enumerate(folds):
        train, validation = (examples[parts[position_of_image] == part] for part in (TRAIN, VALIDATION))
        test = parts == TEST
        shown = fresh[test]
        answers["fold"][test] = fold
        answers["commonest"][test] = np.bincount(train.labels).argmax()
        for column, architecture in (("predicted", settings.architecture), ("plain", "plain")):
            own_seed = derive_seed(seed, fold, architecture)
            model, recipe = (settings.baseline if column == "plain" else settings.network)(fresh.game, own_seed)
            trainer = Trainer(
                model.network, recipe, train=train, validation=validation, device=device, seed=own_seed, name="unseen"
            )
            title, part = f"{architecture}, fold {fold + 1} of {len(folds)}", 2 * fold + (column == "plain")
            trainer.fit(Tracking(folder / f"{column}-{fold}.safetensors", title=title, part=(part, 2 * len(folds))))
            answers[column][test] = predict(model.network, shown.images).labels
            if column == "predicted" and settings.shares_reader():
                train, validation, shown = (as_read_by(model.network, each) for each in (train, validation, shown))
    facts = {
        "heuristic": heuristic,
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
