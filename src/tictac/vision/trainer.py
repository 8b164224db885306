"""Teaching a network to say who is winning, by a recipe."""

import math
from collections.abc import Iterator
from itertools import chain, count, islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from tictac.game.examples import Examples
from tictac.training.checkpoint import History
from tictac.training.device import hardware_for, move_to
from tictac.training.run import UNTRACKED, Tracking, TrainingRun
from tictac.training.schedules import Phase
from tictac.vision.batch_norm import add_batch_norm, fold_batch_norm
from tictac.vision.batches import Batch, Batches
from tictac.vision.hard_examples import HardExampleSampler
from tictac.vision.networks.parts import head_layers, hints_of
from tictac.vision.optimiser import make_optimiser, muon_factors
from tictac.vision.own_training import NOTHING_REPLACED, OwnTraining
from tictac.vision.recipe import FineTuning, Late, Recipe
from tictac.vision.stochastic_depth import WHOLE_EPOCHS, skipping_blocks

_SCORED_TRAINING_IMAGES = 1000  # after each epoch; all of them would take a third as long as the epoch


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Inverse to each label's frequency; 1 for a label that never occurs."""
    weights, (present, counts) = np.ones(3, np.float32), np.unique(labels, return_counts=True)
    weights[present] = len(labels) / (len(present) * counts)
    return weights


def best_epoch(history: History, by: str) -> int:
    """The index of the first epoch with the lowest validation loss, the last with the highest accuracy, or the last."""
    if by == "last":
        return len(history) - 1
    if by == "loss":
        return min(range(len(history)), key=lambda index: history[index]["validation_loss"])
    return max(reversed(range(len(history))), key=lambda index: history[index]["validation_accuracy"])


def _prepare(network: nn.Module, recipe: Recipe) -> None:
    soften = hints_of(network).soft_start
    if recipe.soft_start and soften:
        soften(network)
    if recipe.batch_norm:
        add_batch_norm(network)
    for layer in network.modules():
        if recipe.dropout is not None and isinstance(layer, nn.Dropout):
            layer.p = recipe.dropout


class Trainer:
    """Trains `network` in place. `name` is its section of the settings, for messages."""

    def __init__(
        self,
        network: nn.Module,
        recipe: Recipe,
        *,
        train: Examples,
        validation: Examples,
        device: torch.device,
        seed: int,
        name: str,
        own: OwnTraining = NOTHING_REPLACED,
    ) -> None:
        self.recipe, self.own = recipe, own
        quirks, steps = (recipe.quirks, recipe.steps_per_epoch) if isinstance(recipe, FineTuning) else ([], None)
        self._validates_in_training_mode = "validate_in_training_mode" in quirks
        self.train = Batches(train, recipe.batch, device)
        self.validation = Batches(validation, recipe.batch if self._validates_in_training_mode else 256, device)
        evenly_spaced = slice(None, None, math.ceil(len(train) / _SCORED_TRAINING_IMAGES))
        self.train_sample = Batches(train[evenly_spaced], 256, device)
        self.class_weights = torch.as_tensor(class_weights(train.labels)).to(device)
        _prepare(network, recipe)
        # A user's network may come with layers that are meant to stay as they are.
        self._always_frozen = {key for key, parameter in network.named_parameters() if not parameter.requires_grad}
        self.network, self.hardware = move_to(network, device), hardware_for(device, recipe.precision)
        self.seed, self.name, self.steps_per_epoch = seed, name, steps or len(self.train)
        self._cell_loss, self.hard_examples = recipe.cell_loss, HardExampleSampler(train, device)
        self._muon_factors = muon_factors(network, recipe)  # now, since resuming replaces the starting weights

    def fit(self, tracking: Tracking = UNTRACKED) -> History:
        """Leave the network at its best epoch."""
        phases = self.recipe.phases()
        with TrainingRun(
            self.network,
            phases,
            steps_per_epoch=self.steps_per_epoch,
            clip=self.recipe.clip,
            hardware=self.hardware,
            seed=self.seed,
            name=self.name,
            tracking=tracking,
            state={"errors": self.hard_examples.errors},
        ) as run:
            for phase in phases:
                for epoch in run.epochs(phase, self.optimiser(phase), self.stops_early):
                    self.set_modes(phase)
                    if (
                        phase.name == "all"
                        and self.recipe.freeze_after is not None
                        and epoch >= self.recipe.freeze_after
                    ):
                        self._freeze_early_layers()
                    for batch in self.batches(phase):
                        is_skipping = phase.name == "all" and run.epochs_left > WHOLE_EPOCHS
                        with skipping_blocks(self.network, self.recipe.skip_blocks if is_skipping else 0):
                            loss_of_batch = self.loss(batch)
                        run.step(loss_of_batch)
                    loss, accuracy = self.validate()
                    scores = {
                        "train_accuracy": self.train_accuracy(),
                        "validation_loss": loss,
                        "validation_accuracy": accuracy,
                    }
                    run.end_epoch(scores, self.is_best)
        if self.recipe.batch_norm:
            fold_batch_norm(self.network)
        return run.history

    def _freeze_early_layers(self) -> None:
        for name in hints_of(self.network).early_layers:
            self.network.get_submodule(name).requires_grad_(False).eval()

    def optimiser(self, phase: Phase) -> torch.optim.Optimizer:
        """Freeze what the phase leaves alone, and optimise the rest."""
        layers = head_layers(self.network).values() if phase.name == "head" else [self.network]
        learning = {parameter for layer in layers for parameter in layer.parameters()}
        learning -= {parameter for layer in self._frozen_layers(phase) for parameter in layer.parameters()}
        for name, parameter in self.network.named_parameters():
            parameter.requires_grad_(parameter in learning and name not in self._always_frozen)
        parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        if self.own.optimizer:
            return self.own.make_optimiser(parameters, phase.peak)
        return make_optimiser(parameters, self.recipe, self._muon_factors, self.hardware)

    def set_modes(self, phase: Phase) -> None:
        self.network.train()
        late = self._late(phase)
        self._cell_loss = self.recipe.cell_loss * (late.cell_loss_factor if late else 1)
        for layer in self._frozen_layers(phase):
            layer.eval()  # or batch norm would go on changing its statistics
        if late and not late.dropout:
            for layer in self.network.modules():
                if type(layer).__name__.startswith(("Dropout", "StochasticDepth")):
                    layer.eval()

    def batches(self, phase: Phase) -> Iterator[Batch]:
        late, augment = self._late(phase), self.recipe.augment
        focus = late.focus if late else self.recipe.focus
        if not focus:
            passes = (self.train.shuffled(augment) for _ in count())
            return islice(chain.from_iterable(passes), self.steps_per_epoch)
        # Lazily, so that each draw knows how the batch before it went.
        draws = (self.hard_examples.draw(self.train.size, focus) for _ in range(self.steps_per_epoch))
        return (self.train.take(rows, augment) for rows in draws)

    def loss(self, batch: Batch) -> Tensor:
        with self.hardware.autocast():
            verdict, cells, as_returned = self.network(batch.ink)
        if self.recipe.late or self.recipe.focus:
            self.hard_examples.observe(batch.rows, verdict, batch.labels)
        if self.own.loss:
            with self.hardware.autocast():
                return self.own.loss(as_returned, batch).float()
        loss = self._verdict_loss(verdict.float(), batch.labels)
        if self._cell_loss:  # the auxiliary loss
            loss = loss + self._cell_loss * cross_entropy(cells.float().flatten(0, 1), batch.boards.flatten())
        return loss

    def is_best(self, history: History) -> bool:
        return best_epoch(history, self.recipe.best_by) == len(history) - 1

    def stops_early(self, rows: History) -> bool:
        patience, enough = self.recipe.patience_in(rows[-1]["phase"]), self.recipe.stop_at
        if enough and rows[-1]["validation_accuracy"] >= enough:
            return True
        if not patience:
            return False
        if self.recipe.stop_rule == "never_falling":
            # One dip among the last few losses keeps the training going, so with noisy losses this seldom holds.
            losses = [row["validation_loss"] for row in rows[-patience:]]
            return len(losses) == patience and losses == sorted(losses)
        epochs_since_best = len(rows) - 1 - best_epoch(rows, "loss")
        return epochs_since_best >= patience

    def _verdict_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        # Cross-entropy applies a softmax of its own. After another, its inputs lie between 0 and 1, so the loss cannot
        # fall below 0.55, and a confidently wrong answer gets almost no gradient.
        return cross_entropy(logits.softmax(1) if self.recipe.softmax_twice else logits, labels, self.class_weights)

    def _late(self, phase: Phase) -> Late | None:
        return self.recipe.late if phase.name == "late" else None

    def _frozen_layers(self, phase: Phase) -> list[nn.Module]:
        """Nothing before them learns either, so the backward pass stops short of them. That is the saving."""
        names = hints_of(self.network).early_layers if self._late(phase) else ()
        return [self.network.get_submodule(name) for name in names]

    def validate(self) -> tuple[float, float]:
        """The loss and the accuracy of the verdict alone."""
        self.network.train(self._validates_in_training_mode)
        # In training mode batch norm goes by the batch, which then has to be a fair sample.
        return self._scores(self.validation.mixed() if self._validates_in_training_mode else self.validation.in_order())

    def train_accuracy(self) -> float:
        """In evaluation mode. The epoch's own batches would understate it, with their dropout and hard examples."""
        self.network.eval()
        return self._scores(self.train_sample.in_order())[1]

    @torch.no_grad()
    def _scores(self, batches: Iterator[Batch]) -> tuple[float, float]:
        with self.hardware.autocast():
            answers = [(self.network(batch.ink).verdict.float(), batch.labels) for batch in batches]
        logits, labels = map(torch.cat, zip(*answers, strict=True))
        right = int((logits.argmax(1) == labels).sum())
        return self._verdict_loss(logits, labels).item(), right / len(labels)
