"""What the finder learns from, and its loss."""

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from tictac.photo.finder import STRIDE, anchors, rescale
from tictac.photo.geometry import cell_size
from tictac.photo.layers import contrast
from tictac.photo.scenes import scene
from tictac.photo.scenes.dice import Dice

SIDE = 128


def lessons(dice: Dice) -> list[tuple]:
    """One scene, as it is and mirrored."""
    with_board = dice.chance(0.75)
    drawn = scene.make_scene(dice, dice.scale(0.17, 1.1) if with_board else dice.scale(0.12, 0.7), with_board)
    image = contrast(cv2.resize(drawn.image, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
    crossings = rescale(drawn.crossings, SIDE / scene.SIDE).astype(np.float32)
    facts = np.float32(cell_size(crossings)), np.float32(with_board)
    mirrored = np.ascontiguousarray(crossings[[0, 3, 2, 1], ::-1])
    return [(image, crossings, *facts), (cv2.transpose(image), mirrored, *facts)]


def grade(finder: nn.Module, images: Tensor, truth: Tensor, size: Tensor, has_board: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the share of scenes in which a board is found to a fifth of a cell or rightly missed."""
    logits, crossings = finder(images)
    size, present = size[:, None, None], has_board[:, None, None]
    distance = (anchors(logits) - truth.mean(1)[:, None, None]).norm(dim=3)
    closeness = (-0.5 * (distance / (0.25 * size).clamp(min=0.5 * STRIDE)) ** 2).exp()
    heat = present * closeness / closeness.amax((1, 2), keepdim=True).clamp(min=1e-6)
    # A focal loss: the many easy, empty places count for little.
    misses = binary_cross_entropy_with_logits(logits, heat, reduction="none") * (logits.sigmoid() - heat) ** 2
    # Near 45 degrees no corner is the first, so any may be.
    orders = torch.stack([truth.roll(shift, 1) for shift in (-1, 0, 1)], 1)[:, None, None]
    errors = (crossings[:, :, :, None] - orders).abs().mean((4, 5)).amin(3) / size
    weights = heat * (heat > 0.3)
    loss = misses.sum() / len(images) + 6 * ((errors * weights).sum((1, 2)) / (weights.sum((1, 2)) + 1e-6)).mean()
    best, place = logits.flatten(1).max(1, keepdim=True)
    found = (best > -1) & (errors.flatten(1).gather(1, place) < 0.2)
    return loss, torch.where(has_board[:, None] > 0, found, best <= -1).float().mean()
