"""Deep Q-learning by self-play, with prioritised replay.

See Mnih and others, "Human-level control through deep reinforcement learning" (2015), and Schaul and others,
"Prioritized experience replay" (2016). One network plays both sides, and sees each board as the mover does. It learns
from the moves that it played and from how the games ended, and from nothing else.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from tictac.agents.dqn import DqnPlayer, action_values
from tictac.agents.player import AGENT
from tictac.core.seeds import derive_seed
from tictac.core.settings import LARGEST, Settings
from tictac.game.board import EMPTY, OPEN, empty_boards, encode, outcomes, swap_sides
from tictac.game.game import Game
from tictac.graph.q_network import QNetwork
from tictac.training.device import hardware_for
from tictac.training.optimisers import muon_for_square_layers
from tictac.training.replay import ReplayBuffer
from tictac.training.run import UNTRACKED, Tracking, TrainingRun
from tictac.training.schedules import Phase


class DqnSettings(Settings):
    epochs: int = Field(ge=1, le=10**5)  # it is rated and checkpointed after each
    cycles: int = Field(ge=1, le=10**5)  # per epoch
    games: int = Field(ge=1, le=10**5)  # per cycle
    updates: int = Field(ge=1, le=1000)  # per cycle
    batch: int = Field(ge=1, le=10**4)
    replay: int = Field(ge=1, le=10**7)  # the transitions that the buffer holds
    learning_rate: float = Field(gt=0, le=LARGEST)
    discount: float = Field(gt=0, le=1)  # per move of either side
    width: int = Field(ge=4, le=1024)
    rounds: int = Field(ge=1, le=64)  # message-passing layers


class Transitions(NamedTuple):
    """A row per move that was played. Each board is as its side to move sees it."""

    boards: Tensor  # (n, cells)
    actions: Tensor  # (n,) the cell that was taken
    rewards: Tensor  # (n,) 1 if the move won, else 0
    ended: Tensor  # (n,) whether it ended the game
    next_boards: Tensor  # (n, cells) what the opponent then faced

    @classmethod
    def zeros(cls, count: int, cells: int) -> "Transitions":
        return cls(
            boards=torch.zeros(count, cells, dtype=torch.uint8),
            actions=torch.zeros(count, dtype=torch.long),
            rewards=torch.zeros(count),
            ended=torch.zeros(count, dtype=torch.bool),
            next_boards=torch.zeros(count, cells, dtype=torch.uint8),
        )


def self_play(
    game: Game, q_values: Callable[[np.ndarray], np.ndarray], epsilons: np.ndarray, rng: np.random.Generator
) -> Transitions:
    """One ε-greedy game for each epsilon, all at once. A move that is made in several of them is kept once."""
    boards, plies = empty_boards(game, len(epsilons)), []
    while len(boards):
        exploring = rng.random(len(boards)) < epsilons
        scores = rng.random(boards.shape)  # all that an exploring game goes by; in the others it breaks ties
        scores[~exploring] = q_values(boards[~exploring]) + 1e-4 * scores[~exploring]
        actions = np.where(boards == EMPTY, scores, -np.inf).argmax(axis=1)

        after = boards.copy()
        after[np.arange(len(boards)), actions] = AGENT
        results = outcomes(game, after)
        # One network plays both sides, so the marks swap to give the next mover's view.
        ply = boards, actions, (results == AGENT).astype(np.float32), results != OPEN, swap_sides(after)
        _, distinct = np.unique(encode(boards).astype(np.int64) * game.cells + actions, return_index=True)
        plies.append([column[distinct] for column in ply])
        boards, epsilons = swap_sides(after)[results == OPEN], epsilons[results == OPEN]
    return Transitions(*(torch.as_tensor(np.concatenate(column)) for column in zip(*plies, strict=True)))


def td_targets(q_values: Callable[[np.ndarray], np.ndarray], transitions: Transitions, discount: float) -> Tensor:
    """The reward if the game ended. Otherwise the opponent moves next, and its best value is the mover's loss."""
    going_on, targets = ~transitions.ended, transitions.rewards.clone()
    next_boards = transitions.next_boards[going_on]
    replies = torch.as_tensor(q_values(next_boards.numpy()))  # (n, cells)
    best_replies = replies.masked_fill(next_boards != EMPTY, -torch.inf).amax(1)
    # No true value lies beyond ±1, and an estimate that did would feed on itself.
    targets[going_on] = -discount * best_replies.clamp(-1, 1)
    return targets


def train_dqn(
    game: Game,
    settings: DqnSettings,
    *,
    device: torch.device,
    seed: int,
    observe: Callable[[DqnPlayer], dict[str, float]] = lambda player: {},
    tracking: Tracking = UNTRACKED,
) -> DqnPlayer:
    """`observe` adds figures to each epoch's row of the history. They steer nothing: the last epoch is the one kept."""
    torch.default_generator.manual_seed(seed)
    network = QNetwork(game, settings.width, settings.rounds).to(device)
    player, q_values = DqnPlayer(game, network, settings.discount), partial(action_values, network)
    buffer = ReplayBuffer(*Transitions.zeros(settings.replay, game.cells))
    phase = Phase(settings.epochs, settings.learning_rate)

    def play_games(rng: np.random.Generator) -> tuple[Transitions, Tensor]:
        """Also the size of each transition's TD error."""
        # Nearly random games find the odd corners of the game, and nearly greedy ones test the current plan.
        played = self_play(game, q_values, rng.random(settings.games), rng)
        values = torch.as_tensor(q_values(played.boards.numpy())).gather(1, played.actions[:, None])[:, 0]
        return played, (values - td_targets(q_values, played, settings.discount)).abs()

    with TrainingRun(
        network,
        [phase],
        steps_per_epoch=settings.cycles * settings.updates,
        clip=1,
        hardware=hardware_for(device, "full"),
        seed=seed,
        name="dqn",
        tracking=tracking,
        state=buffer.state(),
    ) as run:
        for epoch in run.epochs(phase, muon_for_square_layers(network)):
            rng = np.random.default_rng(derive_seed(seed, "games", epoch))
            for _ in range(settings.cycles):
                # 1. Play, and remember the moves.
                buffer.add(*play_games(rng))

                # 2. Fix all of this cycle's targets before its first step, which does the job of a target network.
                sampled = buffer.sample(settings.updates * settings.batch)
                targets = td_targets(q_values, Transitions(*buffer.take(sampled)), settings.discount)

                # 3. Move the values of the actions that were taken toward them.
                for rows, wanted in zip(sampled.split(settings.batch), targets.split(settings.batch), strict=True):
                    batch = Transitions(*buffer.take(rows))
                    taken = torch.nn.functional.one_hot(batch.actions, game.cells).to(device)  # (batch, cells)
                    td_errors = (network(batch.boards.to(device)) * taken).sum(1) - wanted.to(device)
                    buffer.priorities[rows] = td_errors.detach().abs().cpu()
                    run.step(td_errors.square().mean())

            # The validation loss is the same error on new games, which are not remembered.
            _, new_errors = play_games(np.random.default_rng(derive_seed(seed, "validation")))
            run.end_epoch({"validation_loss": new_errors.square().mean().item(), **observe(player)})
    return player
