"""Dividing images into training, validation and test parts."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator
from sklearn.model_selection import StratifiedKFold, train_test_split

from tictac.core.errors import InputError
from tictac.core.settings import Settings
from tictac.dataset.split_file import PARTS
from tictac.game.board import board_keys
from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes

TRAIN, VALIDATION, TEST, UNUSED = range(len(PARTS) + 1)


class SplitSettings(Settings):
    by: Literal["image", "position", "symmetry", "glyph"]
    validation: float = Field(gt=0, lt=1)
    test: float = Field(gt=0, lt=1)
    stratify: bool  # whether each part gets the same shares of the labels
    train_positions: int | None = Field(ge=2)  # None for all
    train_images: int | None = Field(ge=2)  # of those positions; None for all

    @model_validator(mode="after")
    def _leaves_training_data(self) -> Self:
        if self.validation + self.test >= 1:
            raise InputError("validation and test should add up to less than 1")
        return self


def split_images(examples: Examples, held_out: np.ndarray, settings: SplitSettings, seed: int) -> np.ndarray:
    """The part of each image, or UNUSED. `held_out` marks images with held-out glyphs."""
    parts = _divide(examples, held_out, settings, seed)
    # One order serves every size, so that a smaller training set is part of each larger one.
    if settings.train_positions is not None:
        keys = board_keys(examples.boards)
        positions = np.random.default_rng(seed).permutation(np.unique(keys[parts == TRAIN]))
        if settings.train_positions > len(positions):
            raise InputError(
                f"split.train_positions = {settings.train_positions}: should be null or at most {len(positions)}"
            )
        parts[(parts == TRAIN) & np.isin(keys, positions[settings.train_positions :])] = UNUSED
    if settings.train_images is not None:
        train = np.random.default_rng(seed).permutation(np.flatnonzero(parts == TRAIN))
        if settings.train_images > len(train):
            raise InputError(f"split.train_images = {settings.train_images}: should be null or at most {len(train)}")
        parts[train[settings.train_images :]] = UNUSED
    return parts


def _divide(examples: Examples, held_out: np.ndarray, settings: SplitSettings, seed: int) -> np.ndarray:
    strata = examples.labels if settings.stratify else np.zeros_like(examples.labels)
    if settings.by == "glyph":
        if not held_out.any():
            raise InputError('split.by = "glyph": needs render.held_out_glyphs to be at least 1')
        return _parts(strata, np.flatnonzero(held_out), settings.validation, seed)
    groups = {
        "image": np.arange(len(examples)),
        "position": board_keys(examples.boards),
        "symmetry": symmetry_classes(examples.game, examples.boards),
    }[settings.by]
    _, first, group_of_image = np.unique(groups, return_index=True, return_inverse=True)
    labels = strata[first]
    test = _stratified_sample(labels, round(settings.test * len(labels)), seed)
    # Training gets the floor of its share, as in the paper.
    rest = len(labels) - len(test)
    validation = rest - int(len(labels) * (1 - settings.validation - settings.test) + 1e-9)
    return _parts(labels, test, validation / max(rest, 1), seed)[group_of_image]


def class_folds(classes: np.ndarray, labels: np.ndarray, folds: int, validation: float, seed: int) -> np.ndarray:
    """The part of each example in each fold: (folds, n). Every class is tested in exactly one."""
    _, first, class_of_example = np.unique(classes, return_index=True, return_inverse=True)
    if len(first) < 3 * folds:
        raise InputError(f"unseen.folds = {folds}: needs {3 * folds} symmetry classes, not {len(first)}")
    strata = _strata(labels[first], folds)
    tests = StratifiedKFold(folds, shuffle=True, random_state=seed).split(strata, strata)
    try:
        return np.array([_parts(labels[first], test, validation, seed)[class_of_example] for _, test in tests])
    except InputError:
        raise InputError(f"unseen.validation = {validation:g}: leaves a part of {len(first)} classes empty") from None


def seen_in_training(keys: np.ndarray, parts: np.ndarray) -> float:
    """The share of test examples whose key (a position, or a class) also occurs in training."""
    return float(np.isin(keys[parts == TEST], keys[parts == TRAIN]).mean())


def _parts(labels: np.ndarray, test: np.ndarray, validation_share: float, seed: int) -> np.ndarray:
    parts = np.full(len(labels), TRAIN)
    parts[test] = TEST
    rest = np.flatnonzero(parts == TRAIN)
    parts[rest[_stratified_sample(labels[rest], round(validation_share * len(rest)), seed)]] = VALIDATION
    return parts


def _stratified_sample(labels: np.ndarray, count: int, seed: int) -> np.ndarray:
    if not 0 < count < len(labels):
        raise InputError(
            "the split would leave a part empty: change its fractions, or raise "
            "render.max_positions or render.images_per_position"
        )
    strata = _strata(labels, 2) if 3 <= count <= len(labels) - 3 else None
    return train_test_split(np.arange(len(labels)), test_size=count, stratify=strata, random_state=seed)[1]


def _strata(labels: np.ndarray, fewest: int) -> np.ndarray:
    """Labels, with any that is too rare to stratify joined to the commonest."""
    counts = np.bincount(labels)
    return np.where(counts[labels] < fewest, counts.argmax(), labels)
