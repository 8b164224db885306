"""Our own small network: it reads the cells, then reasons over lines and pairs of empty cells.

It is told which cells form lines and that the sides alternate, and its pooling has the shape of a
move and a reply. It is one forward pass: it builds no other position and looks nothing up.
"""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from tictac.game.game import Game
from tictac.vision.config import ModelConfig
from tictac.vision.networks.reader import ReadThenJudge
from tictac.vision.recipe import Recipe

_SOFTNESS = 0.3  # scores closer than about this share a smooth maximum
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
    """A smooth maximum over the last axis. Unlike a plain one, it sends some gradient to the runners-up."""
    return _SOFTNESS * torch.logsumexp((scores - _NEVER * (1 - allowed)) / _SOFTNESS, -1)


class Reasoner(nn.Module):
    """From a reading (n, cells, 3) to logits. Mirror images get the same answer by construction.

    In training a reading holds chances, not marks. So every step is arithmetic that is exact on 0 and 1
    and smooth between: a product for "and", and `lerp(a, b, flag)` for "b if flag else a".

    A line's kind is how many marks one side has on it, with the rest empty: 0 to in_a_row, for either side.
    A line that both sides have touched is of no kind.
    """

    lines: Tensor  # (lines, in_a_row): the cells of each line
    on_line: Tensor  # (lines, cells): 1 where the cell is on the line

    def __init__(self, game: Game, width: int) -> None:
        super().__init__()
        self.register_buffer("lines", torch.tensor(game.line_cells), persistent=False)
        self.register_buffer("on_line", one_hot(self.lines, game.cells).sum(1).float(), persistent=False)
        kinds = 2 * (self.lines.shape[1] + 1)
        self.pair_score = _mlp(4 * kinds, width, width, 1)
        self.from_totals = _mlp(kinds + 1, width, 3)

    def forward(self, reading: Tensor) -> Tensor:
        empty, os, xs = reading.unbind(2)  # each (n, cells)

        # X began, so O is to move when X has one mark more.
        o_to_move = (xs - os).sum(1, keepdim=True).clamp(0, 1)  # (n, 1)

        # Seen as the mover's and the waiting side's, what is learned for X also holds for O.
        movers_marks, waiting_marks = torch.lerp(xs, os, o_to_move), torch.lerp(os, xs, o_to_move)
        per_side = [self._line_kinds(marks, empty) for marks in (movers_marks, waiting_marks)]
        kinds = torch.cat(per_side, 2)  # (n, lines, kinds)
        tie, waiting_wins, mover_wins = self._weigh(kinds, empty).split(1, dim=1)  # each (n, 1)

        # And back to O and X.
        o_wins = torch.lerp(waiting_wins, mover_wins, o_to_move)
        x_wins = torch.lerp(mover_wins, waiting_wins, o_to_move)
        return torch.cat([tie, o_wins, x_wins], 1)

    def _line_kinds(self, marks: Tensor, empty: Tensor) -> Tensor:
        """The chance that a line holds 0, 1, ... of one side's marks and nothing else: (n, lines, in_a_row + 1)."""
        chances = torch.ones_like(empty[:, self.lines[:, :1]])  # (n, lines, 1): before any cell, the count is 0
        for cells in self.lines.T:  # the first cell of every line, then the second, ...
            count_stays = pad(chances, (0, 1)) * empty[:, cells, None]
            count_rises = pad(chances, (1, 0)) * marks[:, cells, None]  # padding in front shifts the counts up
            chances = count_stays + count_rises
        return chances

    def _pairs(self, kinds: Tensor) -> Tensor:
        """What is known about each pair of cells a and b: (n, cells, cells, 4 · kinds).

        It holds counts of lines and never a cell's place, which is why mirror images look alike.
        """
        through_both = torch.einsum("la,lb,nlk->nabk", self.on_line, self.on_line, kinds)  # (n, cells, cells, kinds)
        through_one = through_both.diagonal(dim1=1, dim2=2).transpose(1, 2)  # (n, cells, kinds): the pairs (a, a)
        through_a, through_b = through_one[:, :, None], through_one[:, None]
        # A mean does not grow with the board; the factor brings it to about the size of the counts.
        anywhere = 4 * kinds.mean(1).to(through_both.dtype)[:, None, None]  # (n, 1, 1, kinds)
        return torch.cat(torch.broadcast_tensors(through_both, through_a, through_b, anywhere), 3)

    def _weigh(self, kinds: Tensor, empty: Tensor) -> Tensor:
        """Logits (n, 3) for a tie, the waiting side and the mover."""
        # Read a pair as a move and a reply: the mover takes the cell whose worst partner is best.
        scores = self.pair_score(self._pairs(kinds))[..., 0].float()  # (n, moves, replies)
        may_reply = empty[:, None] * (1 - torch.eye(empty.shape[1], device=empty.device))  # any other empty cell
        after_worst_reply = -_soft_max(-scores, may_reply)  # (n, moves): a smooth minimum
        has_a_pair = (empty.sum(1) - 1).clamp(0, 1)  # (n,): 0 with fewer than two empty cells
        movers_edge = 2 * _soft_max(after_worst_reply, empty) * has_a_pair  # (n,)
        # A tie's logit is a constant, so the edge has to pass it, upward or downward, to name a winner.
        by_pairs = torch.stack([torch.full_like(movers_edge, 2), -movers_edge, movers_edge], dim=1)

        # What needs no pair, such as a finished line, shows in the number of lines of each kind.
        totals = torch.cat([kinds.sum(1), 3 * empty.mean(1, keepdim=True)], 1)  # (n, kinds + 1)
        return self.from_totals(totals).float() + by_pairs


def thinker(config: ModelConfig) -> nn.Module:
    return ReadThenJudge(config, Reasoner(config.board, **config.options))


ARCHITECTURES = {"thinker": thinker}
