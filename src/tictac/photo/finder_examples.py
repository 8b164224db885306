"""What the finder learns from, and its loss."""

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from tictac.photo.finder import STRIDE, anchors, rescale
from tictac.photo.geometry import MIDDLE_CELL, cell_size, to_pixels
from tictac.photo.layers import contrast
from tictac.photo.scenes import scene
from tictac.photo.scenes.randomness import SceneRandom

SIDE = 128
_MOST_BOARDS = 5


def examples(rng: SceneRandom) -> list[tuple]:
    """One scene, as it is and mirrored. The places of its boards are padded to one length."""
    with_board = rng.chance(0.8)
    image, subject, _ = scene.stage(rng, rng.scale(0.16, 1.1), with_board)
    image = contrast(cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA))
    boards = [subject.crossings, *filter(_in_the_frame, subject.neighbours)]
    present = (np.arange(_MOST_BOARDS) < len(boards) * with_board).astype(np.float32)
    crossings = rescale(np.resize(boards, (_MOST_BOARDS, 4, 2)), SIDE / scene.SIDE).astype(np.float32)
    sizes = np.array([cell_size(each) for each in crossings], np.float32)
    mirrored = np.ascontiguousarray(crossings[:, [0, 3, 2, 1], ::-1])
    return [(image, crossings, sizes, present), (cv2.transpose(image), mirrored, sizes, present)]


def _in_the_frame(crossings: np.ndarray) -> bool:
    corner_cells = to_pixels(crossings, 2 * MIDDLE_CELL)
    return bool(corner_cells.min() > 0 and corner_cells.max() < scene.SIDE)


def loss_and_accuracy(
    finder: nn.Module, images: Tensor, truth: Tensor, size: Tensor, has_board: Tensor
) -> tuple[Tensor, Tensor]:
    """The loss, and the share of scenes in which a board is found to a fifth of a cell or rightly missed.

    `truth` is (n, boards, 4, 2); `size`, of a cell, and `has_board` are (n, boards).
    """
    logits, crossings = finder(images)  # (n, rows, cols) and (n, rows, cols, 4, 2)
    size, present = size[..., None, None], has_board[..., None, None]
    distance = (anchors(logits) - truth.mean(2)[:, :, None, None]).norm(dim=4)  # (n, boards, rows, cols)
    closeness = (-0.5 * (distance / (0.25 * size).clamp(min=0.5 * STRIDE)) ** 2).exp()
    # Each place answers for the board that it is closest to, and a board's closest place should say 1.
    heat, owner = (present * closeness / closeness.amax((2, 3), keepdim=True).clamp(min=1e-6)).max(1)
    scenes = torch.arange(len(images), device=images.device)[:, None, None]
    truth, size = truth[scenes, owner], size[scenes, owner, 0, 0]  # (n, rows, cols, 4, 2) and (n, rows, cols)
    # A focal loss: the many easy, empty places count for little.
    misses = binary_cross_entropy_with_logits(logits, heat, reduction="none") * (logits.sigmoid() - heat) ** 2
    # Near 45 degrees no corner is the first, so any may be.
    errors = torch.stack([(crossings - truth.roll(shift, 3)).abs().mean((3, 4)) for shift in (-1, 0, 1)]).amin(0) / size
    weights = heat * (heat > 0.3)
    loss = misses.sum() / len(images) + 6 * ((errors * weights).sum((1, 2)) / (weights.sum((1, 2)) + 1e-6)).mean()
    best, place = logits.flatten(1).max(1, keepdim=True)
    found = (best > -1) & (errors.flatten(1).gather(1, place) < 0.2)
    return loss, torch.where(has_board[:, :1] > 0, found, best <= -1).float().mean()
