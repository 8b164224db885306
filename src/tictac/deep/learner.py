"""Deep Q-learning by self-play.

Training goes in cycles: play some games, draw moves from the replay, work out a target for each, and take some steps
toward those targets. The learner sees the moves that it played and how the games ended, and nothing else.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from tictac.core.seeds import derive_seed
from tictac.core.settings import LARGEST, Settings
from tictac.deep.experience import play_itself
from tictac.deep.network import QNetwork
from tictac.deep.player import DeepPlayer, action_values
from tictac.deep.replay import Moves, Replay
from tictac.game.board import EMPTY, Shape
from tictac.vision.device import hardware_for
from tictac.vision.loop import Schedule, TrainingLoop
from tictac.vision.muon import Muon
from tictac.vision.recipe import Phase


class DqnSettings(Settings):
    epochs: int = Field(12, ge=1, le=10**5)  # it is rated and checkpointed after each
    cycles: int = Field(8, ge=1, le=10**5)  # per epoch
    games: int = Field(64, ge=1, le=10**5)  # per cycle
    updates: int = Field(16, ge=1, le=1000)  # per cycle
    batch: int = Field(64, ge=1, le=10**4)
    replay: int = Field(20_000, ge=1, le=10**7)  # the moves remembered
    learning_rate: float = Field(0.004, gt=0, le=LARGEST)
    discount: float = Field(0.9, gt=0, le=1)  # per move of either side
    width: int = Field(32, ge=4, le=1024)
    rounds: int = Field(4, ge=1, le=64)

    @property
    def games_per_epoch(self) -> int:
        return self.cycles * self.games


class Lesson(NamedTuple):
    rows: Tensor  # of the replay
    moves: Moves
    targets: Tensor


class DeepLearner(TrainingLoop[Lesson]):
    """`observe` adds figures to each epoch's row of the history. They steer nothing: the last epoch is the one kept."""

    network: QNetwork

    def __init__(
        self,
        shape: Shape,
        settings: DqnSettings,
        *,
        device: torch.device,
        seed: int,
        observe: Callable[[DeepPlayer], dict[str, float]] = lambda player: {},
    ) -> None:
        self.shape, self.settings, self.observe = shape, settings, observe
        torch.default_generator.manual_seed(seed)
        super().__init__(
            QNetwork(shape, settings.width, settings.rounds),
            phases=[Phase(name="all", epochs=settings.epochs, peak=settings.learning_rate, schedule="one_cycle")],
            steps_per_epoch=settings.cycles * settings.updates,
            clip=1,
            hardware=hardware_for(device, "full"),
            seed=seed,
            name="dqn",
        )
        self.replay = Replay(settings.replay, shape.cells)
        self.memory.update(self.replay.state())

    def player(self) -> DeepPlayer:
        return DeepPlayer(self.shape, self.network, self.settings.discount)

    def optimiser(self, phase: Schedule) -> torch.optim.Optimizer:
        return Muon(self.network.parameters(), phase.peak)

    def batches(self, phase: Schedule, epoch: int) -> Iterator[Lesson]:
        rng, batch = np.random.default_rng(derive_seed(self.seed, "games", epoch)), self.settings.batch
        for _ in range(self.settings.cycles):
            played = self._play(rng)
            self.replay.add(played, self._errors(played))
            rows = self.replay.draw(self.settings.updates * batch)
            # All of a cycle's targets are fixed before its first step, which does the job of a target network.
            targets = self.targets(self.replay.moves.take(rows))
            for some_rows, their_targets in zip(rows.split(batch), targets.split(batch), strict=True):
                yield Lesson(some_rows, self.replay.moves.take(some_rows), their_targets)

    def targets(self, moves: Moves) -> Tensor:
        """The reward if the game ended. Otherwise the opponent moves next, and its best value is the mover's loss."""
        going_on, targets = ~moves.ended, moves.rewards.clone()
        replies = self._values(moves.next_boards[going_on])  # (n, cells)
        best_replies = replies.masked_fill(moves.next_boards[going_on] != EMPTY, -torch.inf).amax(1)
        # No true value lies beyond ±1, and an estimate that did would feed on itself.
        targets[going_on] = -self.settings.discount * best_replies.clamp(-1, 1)
        return targets

    def loss(self, batch: Lesson) -> Tensor:
        device = self.hardware.device
        taken = torch.nn.functional.one_hot(batch.moves.cells, self.shape.cells).to(device)
        errors = (self.network(batch.moves.boards.to(device)) * taken).sum(1) - batch.targets.to(device)
        self.replay.errors[batch.rows] = errors.detach().abs().cpu()
        return errors.square().mean()

    def scores(self) -> dict[str, float]:
        """The validation loss is the same error on new games, which are not remembered."""
        errors = self._errors(self._play(np.random.default_rng(derive_seed(self.seed, "validation"))))
        return {"validation_loss": errors.square().mean().item(), **self.observe(self.player())}

    def _play(self, rng: np.random.Generator) -> Moves:
        # Nearly random games find the odd corners of the game, and nearly greedy ones test the current plan.
        epsilons = rng.random(self.settings.games)
        return play_itself(self.shape, lambda views: action_values(self.network, views), epsilons, rng)

    def _values(self, views: Tensor) -> Tensor:
        return torch.as_tensor(action_values(self.network, views.numpy()))

    def _errors(self, moves: Moves) -> Tensor:
        return (self._values(moves.boards).gather(1, moves.cells[:, None])[:, 0] - self.targets(moves)).abs()
