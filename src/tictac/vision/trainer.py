"""The one training loop."""

import math
from pathlib import Path

import numpy as np
import torch
from sklearn.utils.class_weight import compute_class_weight
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from tictac.core.errors import InputError
from tictac.core.seeds import derive_seed
from tictac.game.examples import Examples
from tictac.vision.batches import Batch, Batches
from tictac.vision.checkpoint import Checkpoint, History, moments_of, set_moments
from tictac.vision.device import hardware_for
from tictac.vision.model import Heads, set_weights, weights_of
from tictac.vision.recipe import Phase, Recipe


def class_weights(labels: np.ndarray) -> np.ndarray:
    """Inverse to each label's frequency; 1 for a label that never occurs."""
    weights, present = np.ones(3, np.float32), np.unique(labels)
    weights[present] = compute_class_weight("balanced", classes=present, y=labels)
    return weights


def best_epoch(history: History, by: str) -> int:
    """The index of the first epoch with the lowest validation loss, or the last with the highest accuracy."""
    if by == "loss":
        return min(range(len(history)), key=lambda index: history[index]["validation_loss"])
    return max(reversed(range(len(history))), key=lambda index: history[index]["validation_accuracy"])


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
    ) -> None:
        self.network, self.recipe, self.seed, self.name = network.to(device), recipe, seed, name
        self.hardware = hardware_for(device, recipe.precision)
        self.train = Batches(train, recipe.batch, device)
        self.validation = Batches(validation, 256, device)
        self.class_weights = torch.as_tensor(class_weights(train.labels)).to(device)
        self.scaler = torch.GradScaler(device.type, enabled=self.hardware.dtype == torch.float16)

    def fit(self, checkpoint: Path | None = None) -> History:
        """Leave the network at its best epoch. A `checkpoint` is resumed, and rewritten each epoch."""
        state = Checkpoint()
        if checkpoint and checkpoint.exists():
            state = Checkpoint.load(checkpoint)
            set_weights(self.network, state.weights)
            if state.scaler:
                self.scaler.load_state_dict(state.scaler)
            print(f"{self.name}: resuming after epoch {len(state.history)}", flush=True)
        for phase in self.recipe.phases():
            self._fit_phase(phase, state, checkpoint)
        set_weights(self.network, state.best_weights)
        self.network.eval()
        return state.history

    def _fit_phase(self, phase: Phase, state: Checkpoint, checkpoint: Path | None) -> None:
        rows = [row for row in state.history if row["phase"] == phase.name]
        if self._finished(phase, rows):
            return
        optimiser = self.optimiser(phase)
        if rows:
            set_moments(optimiser, state.moments)
        elif state.history:
            set_weights(self.network, state.best_weights)
        steps, title = len(self.train), f"{self.name} ({phase.name} layers; {self.hardware})"
        with tqdm(desc=title, total=phase.epochs * steps, initial=len(rows) * steps, mininterval=1) as bar:
            while not self._finished(phase, rows):
                rows.append(self._epoch(phase, len(rows), optimiser, bar))
                state.history.append({"epoch": len(state.history) + 1, **rows[-1]})
                bar.set_postfix(epoch=len(rows), validation_accuracy=f"{rows[-1]['validation_accuracy']:.4f}")
                state.weights = weights_of(self.network)
                if best_epoch(state.history, self.recipe.best_by) == len(state.history) - 1:
                    state.best_weights = state.weights
                if checkpoint:
                    state.moments, state.scaler = moments_of(optimiser), self.scaler.state_dict()
                    state.save(checkpoint)

    def _finished(self, phase: Phase, rows: History) -> bool:
        stalled = len(rows) - 1 - best_epoch(rows, "loss") if rows else 0
        return len(rows) >= phase.epochs or stalled >= (self.recipe.patience or math.inf)

    def optimiser(self, phase: Phase) -> torch.optim.Optimizer:
        """Freeze what the phase leaves alone, and optimise the rest."""
        self.network.requires_grad_(phase.name == "all")
        for layer in self.network.modules():
            if isinstance(layer, Heads):
                layer.requires_grad_(True)
        parameters = [parameter for parameter in self.network.parameters() if parameter.requires_grad]
        return torch.optim.AdamW(parameters, phase.peak, weight_decay=self.recipe.weight_decay, fused=True)

    def _epoch(self, phase: Phase, done: int, optimiser: torch.optim.Optimizer, bar: tqdm) -> dict[str, object]:
        # Seeding every epoch is what lets a resumed training match an unbroken one.
        torch.manual_seed(derive_seed(self.seed, phase.name, done))
        self.network.train()
        total, steps = torch.zeros((), device=self.hardware.device), len(self.train)
        for step, batch in enumerate(self.train.shuffled(self.recipe.augment)):
            progress = (done + (step + 0.5) / steps) / phase.epochs
            optimiser.param_groups[0]["lr"] = phase.learning_rate(progress)
            total += self.step(batch, optimiser)
            if self.hardware.device.type == "cpu":  # a GPU is waited for once an epoch only
                self._require_finite(total.item(), phase)
            bar.update()
        loss, accuracy = self._validate()
        self._require_finite(total.item() + loss, phase)
        return {
            "phase": phase.name,
            "train_loss": total.item() / steps,
            "validation_loss": loss,
            "validation_accuracy": accuracy,
        }

    def step(self, batch: Batch, optimiser: torch.optim.Optimizer) -> Tensor:
        """One update. The loss comes back as a tensor, so that nothing waits for the device."""
        with self.hardware.autocast():
            verdict, cells = self.network(batch.ink)
        loss = cross_entropy(verdict.float(), batch.labels, self.class_weights)
        if self.recipe.cell_loss:
            loss = loss + self.recipe.cell_loss * cross_entropy(cells.float().flatten(0, 1), batch.boards.flatten())
        optimiser.zero_grad()
        self.scaler.scale(loss).backward()
        if self.recipe.clip:
            self.scaler.unscale_(optimiser)
            nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], self.recipe.clip)
        self.scaler.step(optimiser)
        self.scaler.update()
        return loss.detach()

    @torch.no_grad()
    def _validate(self) -> tuple[float, float]:
        """The loss and the accuracy of the verdict alone."""
        self.network.eval()
        with self.hardware.autocast():
            logits = torch.cat([self.network(batch.ink).verdict for batch in self.validation.in_order()]).float()
        labels = self.validation.labels
        right = int((logits.argmax(1) == labels).sum())
        return cross_entropy(logits, labels, self.class_weights).item(), right / len(labels)

    def _require_finite(self, loss: float, phase: Phase) -> None:
        if not math.isfinite(loss):
            key = "head_learning_rate" if phase.name == "head" else "learning_rate"
            raise InputError(f"{self.name}.{key} = {phase.peak:g}: the loss is no longer finite; try a lower rate")
