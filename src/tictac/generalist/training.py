"""Teaching one network the value of positions in many games."""

from typing import Self

import torch
from pydantic import Field, model_validator
from torch import Tensor
from torch.nn.functional import cross_entropy

from tictac.core.errors import InputError
from tictac.core.settings import LARGEST, Amount, Settings
from tictac.game.board import O, X
from tictac.generalist.games import Kind
from tictac.generalist.solved_positions import NO_MOVE, SolvedPositions
from tictac.graph.generalist import Generalist, GeneralistOutputs
from tictac.training.checkpoint import History
from tictac.training.device import hardware_for
from tictac.training.optimisers import muon_for_square_layers
from tictac.training.run import UNTRACKED, Tracking, TrainingRun
from tictac.training.schedules import Phase

_STEPS_PER_DRAW = 50  # a draw looks at every position, so one serves many steps
_MOST_POSITIONS = 10**7
_FLOOR = 0.01  # added to each loss, so that a position which looks learned is still seen now and then


class GeneralistSettings(Settings):
    kinds: list[Kind] = Field(min_length=1)
    games: int = Field(ge=1, le=100_000)
    validation_games: int = Field(ge=1, le=10_000)
    least_distance: int = Field(ge=1, le=8)
    positions: int = Field(ge=20, le=1000)  # per game
    epochs: int = Field(ge=1, le=10**5)
    steps: int = Field(ge=1, le=10**7)  # per epoch
    batch: int = Field(ge=1, le=10**4)
    learning_rate: float = Field(gt=0, le=LARGEST)
    move_loss: Amount  # the weight of the auxiliary loss
    width: int = Field(ge=5, le=1024)
    rounds: int = Field(ge=1, le=64)  # message-passing layers
    reader_epochs: int = Field(ge=1, le=10**5)
    larger_positions: int = Field(ge=0, le=10**7)

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if (self.games + self.validation_games) * self.positions > _MOST_POSITIONS:
            raise InputError(f"games x positions should be at most {_MOST_POSITIONS:,}")
        return self


Tensors = dict[str, Tensor]  # the fields of `SolvedPositions`, on the device


def train_generalist(
    settings: GeneralistSettings,
    *,
    train: SolvedPositions,
    validation: SolvedPositions,
    device: torch.device,
    seed: int,
    tracking: Tracking = UNTRACKED,
) -> tuple[Generalist, History]:
    training_set, validation_set = (
        {name: torch.as_tensor(array).to(device) for name, array in each._asdict().items()}
        for each in (train, validation)
    )
    torch.default_generator.manual_seed(seed)
    network, phase = (
        Generalist(settings.width, settings.rounds).to(device),
        Phase(settings.epochs, settings.learning_rate),
    )
    # Each position's loss when it was last seen. Most are soon easy, and the time goes to the others.
    last_losses = torch.full((len(train.labels),), 0.3, device=device)
    with TrainingRun(
        network,
        [phase],
        steps_per_epoch=settings.steps,
        clip=1,
        hardware=hardware_for(device, "full"),
        seed=seed,
        name="generalist",
        tracking=tracking,
        state={"losses": last_losses},
    ) as run:
        for _ in run.epochs(phase, muon_for_square_layers(network)):
            for done in range(0, settings.steps, _STEPS_PER_DRAW):
                count = min(_STEPS_PER_DRAW, settings.steps - done) * settings.batch
                for rows in _hard_examples(last_losses, count).split(settings.batch):
                    losses = _losses(network, training_set, rows, settings.move_loss)
                    last_losses[rows] = losses.detach()
                    run.step(losses.mean())
            run.end_epoch(_scores(network, validation_set), _is_best)
    return network, run.history


def _hard_examples(losses: Tensor, count: int) -> Tensor:
    """Rows, drawn by the root of their loss, which keeps a few hopeless positions from taking every draw."""
    ends = (losses + _FLOOR).sqrt().cpu().double().cumsum(0)
    return torch.searchsorted(ends, torch.rand(count, dtype=torch.double) * ends[-1]).to(losses.device)


def _outputs(network: Generalist, positions: Tensors, rows: Tensor) -> GeneralistOutputs:
    return network(positions["views"][rows], positions["on_line"][positions["games"][rows]])


def _losses(network: Generalist, positions: Tensors, rows: Tensor, move_loss: float) -> Tensor:
    """For each row, the loss of the verdict plus `move_loss` times the mean loss over its moves."""
    verdict, moves = _outputs(network, positions, rows)
    move_labels = positions["move_labels"][rows].long()  # (n, cells)
    per_move = cross_entropy(moves.transpose(1, 2), move_labels, reduction="none", ignore_index=NO_MOVE)
    losses = cross_entropy(verdict, positions["labels"][rows].long(), reduction="none")
    return losses + move_loss * per_move.sum(1) / (move_labels != NO_MOVE).sum(1).clamp(min=1)


@torch.no_grad()
def _scores(network: Generalist, positions: Tensors) -> dict[str, float]:
    labels, views = positions["labels"].long(), positions["views"]
    batches = torch.arange(len(labels), device=labels.device).split(512)
    verdicts = torch.cat([_outputs(network, positions, rows).verdict for rows in batches])
    right, in_opening = (verdicts.argmax(1) == labels).float(), ((views == O) | (views == X)).sum(1) <= 3
    return {
        "validation_loss": cross_entropy(verdicts, labels).item(),
        "opening_accuracy": right[in_opening].mean().item(),
        "validation_accuracy": right.mean().item(),
    }


def _is_best(history: History) -> bool:
    return history[-1]["validation_accuracy"] == max(row["validation_accuracy"] for row in history)
