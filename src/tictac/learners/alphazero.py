"""Self-play with a tree search, which learns action values. It has no policy head, and never sees a game's result.

That sets it apart from AlphaZero (Silver and others, 2018), whose loop it follows: the search improves on the network's
action values, and the network learns the search's. The solver gives no label and picks no checkpoint.
docs/alphazero.md gives the reasons.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import torch
from pydantic import BeforeValidator, Field
from torch import Tensor
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from tictac.agents.alphazero import KIND, AlphaZeroPlayer, Discounts
from tictac.agents.tree_search import search
from tictac.core.seeds import derive_seed
from tictac.core.settings import LARGEST, Settings
from tictac.core.tensor_file import read_arrays
from tictac.game.board import EMPTY, OPEN, board_keys, count_marks, draw_cells, empty_boards, outcomes, play
from tictac.game.game import Game
from tictac.game.notation import parse_size
from tictac.graph.any_board import AnyBoardNetwork
from tictac.training.device import hardware_for
from tictac.training.optimisers import muon_for_square_layers
from tictac.training.replay import ReplayBuffer
from tictac.training.run import UNTRACKED, Tracking, TrainingRun
from tictac.training.schedules import Phase
from tictac.training.weights import set_weights, write_network

_AREA = 6  # the side of the square in which a game's random moves fall, since a move far from the others is a mere pass
_TRYING_NOISE, _PLAYING_NOISE = 0.15, 0.03  # scales of Gumbel noise on the values: for moves to try, and to play
_TEMPERATURE, _POLICY_WEIGHT = 0.1, 0.03  # of the policy, and of its loss
_DECIDED, _RESIGNING = 6, 0.5  # a game that is valued like a win in so many moves is dropped, with this chance a move
_RANDOM_OPENING = 4  # the most random moves with which a game starts
_MOST_CARELESS = 0.5  # each side of each game has its own chance of a random move, up to this


def _named_game(given: Any) -> Any:
    return parse_size(given) if isinstance(given, str) else given


class AlphaZeroSettings(Settings):
    boards: list[Annotated[Game, BeforeValidator(_named_game)]] = Field(min_length=1, max_length=20)
    epochs: int = Field(ge=1, le=1000)
    cycles: int = Field(ge=1, le=10**6)  # per epoch
    games: int = Field(ge=1, le=10**4)  # at a time on each board. A cycle makes one searched move in each
    simulations: int = Field(ge=2, le=1000)
    updates: int = Field(ge=1, le=1000)  # per cycle
    batch: int = Field(ge=1, le=10**4)  # positions of each board
    replay: int = Field(ge=1, le=10**6)  # likewise
    learning_rate: float = Field(gt=0, le=LARGEST)
    discount: float = Field(gt=0, le=1)  # per move of either side
    large_above: int = Field(ge=0)  # cells. On a larger board the search backs up a mean, and not the best value
    large_discount: float = Field(gt=0, le=1)  # on such a board
    width: int = Field(ge=4, le=1024)
    layers: int = Field(ge=1, le=64)
    opponent: Literal["latest", "pool", "random"]

    @property
    def discounts(self) -> Discounts:
        return Discounts(self.discount, self.large_above, self.large_discount)


Reply = Callable[[Game, np.ndarray], np.ndarray]  # an opponent's move on each board


class Examples(NamedTuple):
    boards: Tensor  # (n, cells)
    targets: Tensor  # (n, cells): the search's values, and NaN for the moves that it did not try
    errors: Tensor  # (n,): the network's largest
    simulations: int  # that it took to find them


class SelfPlay:
    """Games on one board that go on from cycle to cycle. One that ends starts again."""

    def __init__(self, game: Game, settings: AlphaZeroSettings, rng: np.random.Generator) -> None:
        self.game, self._settings, self._rng = game, settings, rng
        self._discount = settings.discounts.on(game)
        self._boards = empty_boards(game, settings.games)
        self._opening, self._carelessness = np.zeros(settings.games, int), np.zeros((settings.games, 2))
        self._areas = np.zeros(self._boards.shape, bool)
        # Noise and random moves are set for a board of that size. A larger one has longer games, and many more bad
        # moves for the noise to pick, so it gets less of both.
        self._randomness = min(1, _AREA**2 / game.cells)
        self._restart(np.arange(settings.games))

    def move(self, network: AnyBoardNetwork, reply: Reply | None) -> Examples:
        """Search and move in every game. With a `reply`, that opponent then moves too."""
        _, first, inverse = np.unique(board_keys(self._boards), return_index=True, return_inverse=True)
        boards = self._boards[first]
        found = search(
            self.game,
            boards,
            network.action_values(self.game),
            simulations=self._settings.simulations,
            discount=self._discount,
            noise=self._rng.gumbel(size=boards.shape) * _TRYING_NOISE * np.sqrt(self._randomness),
            averages=self.game.cells > self._settings.large_above,
        )
        scores = np.where(found.is_tried, found.values, -np.inf)[inverse]
        best = (scores + self._rng.gumbel(size=scores.shape) * _PLAYING_NOISE).argmax(axis=1)
        # Random moves leave one side far ahead, so the move after them is the one that leaves the game most even.
        ends_opening = (count_marks(self._boards) == self._opening) & (self._opening > 0)
        self._play(np.where(ends_opening, np.abs(found.values[inverse]).argmin(axis=1), best))
        is_decided = (np.abs(scores.max(axis=1)) > self._discount**_DECIDED) & ~ends_opening
        self._restart(np.flatnonzero(is_decided & (self._rng.random(len(scores)) < _RESIGNING)))
        if reply:
            self._play(reply(self.game, self._boards))
        targets = np.where(found.is_tried, found.values, np.nan)
        errors = np.nanmax(np.abs(targets - found.first_values), axis=1)
        return Examples(
            torch.as_tensor(boards), torch.as_tensor(targets), torch.as_tensor(errors), int(found.visits.sum())
        )

    def _play(self, cells: np.ndarray) -> None:
        """The targets do not depend on how a game goes on, so random moves spoil none. They lead to rare positions."""
        games, marks = np.arange(len(cells)), count_marks(self._boards)
        at_random = (marks < self._opening) | (self._rng.random(len(cells)) < self._carelessness[games, marks % 2])
        is_empty = self._boards == EMPTY
        is_near = is_empty & self._areas
        random_cells = draw_cells(np.where(is_near.any(axis=1, keepdims=True), is_near, is_empty), self._rng)
        self._boards = play(self._boards, np.where(at_random, random_cells, cells))
        self._restart(np.flatnonzero(outcomes(self.game, self._boards) != OPEN))

    def _restart(self, games: np.ndarray) -> None:
        self._boards[games] = EMPTY
        self._opening[games] = self._rng.integers(_RANDOM_OPENING + 1, size=len(games))
        self._carelessness[games] = _MOST_CARELESS * self._randomness * self._rng.random((len(games), 2)) ** 2
        self._areas[games] = True
        for places in np.divmod(np.arange(self.game.cells), self.game.cols):  # the row of each cell, then its column
            first = self._rng.integers(max(1, places.max() + 2 - _AREA), size=(len(games), 1))
            self._areas[games] &= (first <= places) & (places < first + _AREA)


def replay_loss(network: AnyBoardNetwork, game: Game, buffer: ReplayBuffer, rows: Tensor) -> Tensor:
    """Of the moves that the search tried. It also renews those rows' priorities."""
    boards, targets = buffer.take(rows)  # (batch, cells)
    of_empty_cells = network(game, boards.numpy())
    targets, is_empty = targets.to(of_empty_cells.device), (boards == EMPTY).to(of_empty_cells.device)
    values, is_tried = torch.zeros_like(targets).masked_scatter(is_empty, of_empty_cells), ~targets.isnan()
    errors = (values - targets.nan_to_num()) * is_tried
    value_loss = errors.square().sum(1) / is_tried.sum(1)

    # The softmax of the values serves as the policy. Its loss cares most about the order of the best moves.
    log_policy, log_wanted = (
        (each.masked_fill(~is_tried, -100) / _TEMPERATURE).log_softmax(1) for each in (values, targets)
    )
    policy_loss = (log_wanted.exp() * (log_wanted - log_policy)).sum(1)  # the Kullback-Leibler divergence
    losses = value_loss + _POLICY_WEIGHT * policy_loss
    buffer.priorities[rows] = losses.detach().clamp(min=0).sqrt().cpu()
    return losses.mean()


def save_alphazero(player: AlphaZeroPlayer, path: Path) -> None:
    network = player.network
    assert isinstance(network, AnyBoardNetwork)
    size: dict[str, Any] = {"width": network.value.in_features, "layers": len(network.layers)}
    discounts = player.discounts._asdict()
    if discounts["large_discount"] == discounts["discount"]:  # then the limit means nothing in play
        discounts = {"discount": discounts["discount"]}
    write_network(path, KIND, network, **discounts, skips_unmarked=network.skips_unmarked, **size)


def train_alphazero(
    settings: AlphaZeroSettings,
    *,
    device: torch.device,
    seed: int,
    start: Path | None = None,
    observe: Callable[[AlphaZeroPlayer], dict[str, float]] = lambda player: {},
    tracking: Tracking = UNTRACKED,
) -> AlphaZeroPlayer:
    """`start` is a saved network of the same size, to go on from.

    `observe` adds figures to each epoch's row of the history. They steer nothing: the last epoch is the one kept.
    """
    torch.default_generator.manual_seed(seed)
    network = AnyBoardNetwork(settings.width, settings.layers).to(device)
    if start:
        set_weights(network, read_arrays(start, KIND)[0])
    player, earlier = AlphaZeroPlayer(settings.boards[0], network, settings.discounts), deepcopy(network)
    buffers = [
        ReplayBuffer(
            torch.zeros(settings.replay, game.cells, dtype=torch.uint8), torch.zeros(settings.replay, game.cells)
        )
        for game in settings.boards
    ]
    state = {key: each for index, buffer in enumerate(buffers) for key, each in buffer.state(f"replay{index}").items()}
    # The weights at the start of each epoch.
    weights = sum(each.numel() for each in network.parameters())
    pool = state["pool"] = torch.zeros(settings.epochs if settings.opponent == "pool" else 1, weights, device=device)

    def opponent(epoch: int, rng: np.random.Generator) -> Reply | None:
        if settings.opponent == "pool":
            vector_to_parameters(pool[rng.integers(epoch + 1)], earlier.parameters())
            return lambda game, boards: earlier.action_values(game)(boards).argmax(axis=1)
        return None if settings.opponent == "latest" else lambda _, boards: draw_cells(boards == EMPTY, rng)

    phase = Phase(settings.epochs, settings.learning_rate, "trapezoid")
    with TrainingRun(
        network,
        [phase],
        steps_per_epoch=settings.cycles * settings.updates,
        clip=1,
        hardware=hardware_for(device, "full"),
        seed=seed,
        name="alphazero",
        tracking=tracking,
        state=state,
    ) as run:
        for epoch in run.epochs(phase, muon_for_square_layers(network)):
            pool[epoch % len(pool)] = parameters_to_vector(network.parameters()).detach()
            rng, new_errors = np.random.default_rng(derive_seed(seed, "games", epoch)), []
            tables = [SelfPlay(game, settings, rng) for game in settings.boards]
            for _ in range(settings.cycles):
                # 1. Search and move in every game, and remember what the search found.
                for games, buffer in zip(tables, buffers, strict=True):
                    found = games.move(network, opponent(epoch, rng))
                    buffer.add([found.boards, found.targets], found.errors)
                    new_errors.append(found.errors.square().mean().item())

                # 2. Move the network's values toward those, on all boards together.
                sampled = [each.sample(settings.updates * settings.batch).split(settings.batch) for each in buffers]
                for batches in zip(*sampled, strict=True):
                    losses = map(partial(replay_loss, network), settings.boards, buffers, batches)
                    run.step(torch.stack(list(losses)).mean())

            # The validation loss is the largest error in each position, before that was trained on.
            run.end_epoch({"validation_loss": float(np.mean(new_errors)), **observe(player)})
    return player
