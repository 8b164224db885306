"""Our own small network: it reads the cells, then reasons over lines and pairs of empty cells.

It is told which cells form lines and that the sides alternate, and its pooling has the shape of a
move and a reply. It is one forward pass: it builds no other position and looks nothing up.
"""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from tictac.game.board import Shape, lines
from tictac.vision.model import Blueprint
from tictac.vision.networks.reader import ReadThenJudge
from tictac.vision.recipe import Recipe

_SOFTNESS = 0.3
_NEVER = 30.0  # a score that rules a cell out


class ThinkerRecipe(Recipe):
    architecture: Literal["thinker"]
    width: int = Field(ge=1, le=1024)

    def options(self) -> dict[str, int]:
        return {"width": self.width}


def _mlp(*widths: int) -> nn.Sequential:
    layers = [layer for pair in zip(widths, widths[1:], strict=False) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def _soft_max(scores: Tensor, allowed: Tensor) -> Tensor:
    """A smooth maximum over the last axis."""
    return _SOFTNESS * torch.logsumexp((scores - _NEVER * (1 - allowed)) / _SOFTNESS, -1)


class Reasoner(nn.Module):
    """From a reading (n, cells, 3) to logits. Mirror images get the same answer by construction."""

    lines: Tensor
    on_line: Tensor

    def __init__(self, shape: Shape, width: int) -> None:
        super().__init__()
        self.register_buffer("lines", torch.tensor(lines(shape)), persistent=False)
        self.register_buffer("on_line", one_hot(self.lines, shape.cells).sum(1).float(), persistent=False)
        kinds = 2 * (shape.in_a_row + 1)
        self.pair_score = _mlp(4 * kinds, width, width, 1)
        self.from_totals = _mlp(kinds + 1, width, 3)

    def forward(self, reading: Tensor) -> Tensor:
        empty, os, xs = reading.unbind(2)
        o_to_move = (xs - os).sum(1, keepdim=True).clamp(0, 1)
        sides = torch.lerp(xs, os, o_to_move), torch.lerp(os, xs, o_to_move)
        kinds = torch.cat([self._line_kinds(marks, empty) for marks in sides], 2)
        tie, waiting, mover = self._weigh(kinds, empty).split(1, dim=1)
        return torch.cat([tie, torch.lerp(waiting, mover, o_to_move), torch.lerp(mover, waiting, o_to_move)], 1)

    def _line_kinds(self, marks: Tensor, empty: Tensor) -> Tensor:
        """The chance that a line holds 0, 1, ... of one side's marks and nothing else: (n, lines, counts)."""
        chances = torch.ones_like(empty[:, self.lines[:, :1]])
        for cells in self.lines.T:
            chances = pad(chances, (0, 1)) * empty[:, cells, None] + pad(chances, (1, 0)) * marks[:, cells, None]
        return chances

    def _pairs(self, kinds: Tensor) -> Tensor:
        """Each pair of cells by the kinds of line through both, through either, and on the board."""
        both = torch.einsum("la,lb,nlk->nabk", self.on_line, self.on_line, kinds)
        each = both.diagonal(dim1=1, dim2=2).transpose(1, 2)
        anywhere = 4 * kinds.mean(1).to(both.dtype)
        return torch.cat(torch.broadcast_tensors(both, each[:, :, None], each[:, None], anywhere[:, None, None]), 3)

    def _weigh(self, kinds: Tensor, empty: Tensor) -> Tensor:
        """Logits for a tie, the waiting side and the mover."""
        others = empty[:, None] * (1 - torch.eye(empty.shape[1], device=empty.device))
        # Pooling in the shape of the game, the best cell against its worst partner, is what
        # carries over to unseen openings; sums and plain maxima merely memorise them.
        worst = -_soft_max(-self.pair_score(self._pairs(kinds))[..., 0].float(), others)
        edge = 2 * _soft_max(worst, empty) * (empty.sum(1) - 1).clamp(0, 1)
        totals = torch.cat([kinds.sum(1), 3 * empty.mean(1, keepdim=True)], 1)
        return self.from_totals(totals).float() + torch.stack([torch.full_like(edge, 2), -edge, edge], dim=1)


def thinker(blueprint: Blueprint) -> nn.Module:
    return ReadThenJudge(blueprint, Reasoner(blueprint.board, **blueprint.options))


ARCHITECTURES = {"thinker": thinker}
