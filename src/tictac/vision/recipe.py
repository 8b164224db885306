"""How to train a network."""

from typing import Literal

from pydantic import Field

from tictac.core.settings import LARGEST, Amount, Settings
from tictac.game.game import Game
from tictac.training.device import Precision
from tictac.training.schedules import Phase
from tictac.vision.config import ModelConfig

StopRule = Literal["no_new_best", "never_falling"]  # the second is the paper's
BestBy = Literal["loss", "accuracy", "last"]
# What the authors' notebook does and their paper does not mention. params.yaml explains each.
Quirk = Literal["paper_is_one", "uniform_start", "stochastic_depth", "validate_in_training_mode"]


class Late(Settings):
    """The last epochs of a training, once the network reads the marks and only has to learn what they mean."""

    share: float = Field(gt=0, lt=1)  # of the epochs, rounded; the architecture's early layers are frozen for these
    learning_rate: float = Field(gt=0, le=LARGEST)  # on a schedule of its own
    cell_loss_factor: Amount  # the weight of the auxiliary loss is multiplied by this
    focus: float = Field(ge=0, le=1)  # the share of images that hard-example sampling draws
    dropout: bool  # whether dropout and stochastic depth stay on


class Recipe(Settings):
    architecture: str
    epochs: int = Field(ge=1)
    learning_rate: float = Field(gt=0, le=LARGEST)
    schedule: Literal["one_cycle", "constant", "wsd"]
    decay_epochs: int = Field(ge=1)  # of wsd
    decay_at: float | None = Field(gt=0, le=1)  # the validation accuracy at which wsd's decay starts early
    weight_decay: Amount  # at 0, AdamW is Adam
    batch: int = Field(ge=2)
    clip: float | None = Field(gt=0)  # the largest gradient norm
    patience: int | None = Field(ge=1)  # the epochs that `stop_rule` looks back on; None never stops early
    best_by: BestBy  # which epoch is kept, by the validation images
    augment: bool
    cell_loss: Amount
    precision: Precision
    adam_beta2: float = Field(ge=0, lt=1)  # how slowly Adam forgets the size of past gradients
    soft_start: bool  # let the architecture adjust its starting weights
    late: Late | None
    stop_rule: StopRule
    stop_at: float | None = Field(gt=0, le=1)  # a validation accuracy that ends a phase
    softmax_twice: bool  # give the loss probabilities instead of logits, as the authors' code does
    muon_rate: float | None = Field(gt=0, le=LARGEST)  # Muon's largest step, as a share of a matrix's starting size
    muon_decay: Amount  # the weight decay of the matrices that Muon takes is multiplied by this
    focus: float = Field(ge=0, le=1)  # the share of images that hard-example sampling draws, before any late phase
    freeze_after: int | None = Field(ge=0)  # the epochs after which the early layers are frozen
    skip_blocks: float = Field(ge=0, lt=1)  # the chance that a residual block sits a step out
    batch_norm: bool  # train with batch norm where the architecture can do without it afterwards
    dropout: float | None = Field(ge=0, lt=1)  # the rate of the network's dropout layers; None leaves each its own

    def options(self) -> dict[str, int]:
        return {}

    def patience_in(self, phase: str) -> int | None:
        return self.patience

    def config(self, board: Game) -> ModelConfig:
        return ModelConfig(
            architecture=self.architecture, board=board, reads_cells=self.cell_loss > 0, options=self.options()
        )

    def phases(self) -> list[Phase]:
        late_epochs = min(round(self.late.share * self.epochs), self.epochs - 1) if self.late else 0
        first = Phase(
            self.epochs - late_epochs, self.learning_rate, self.schedule, "all", self.decay_epochs, self.decay_at
        )
        phases = [first]
        if self.late and late_epochs:
            phases.append(first._replace(name="late", epochs=late_epochs, peak=self.late.learning_rate))
        return phases


class FineTuning(Recipe):
    """A recipe that may start from published weights, and then trains the new head alone first."""

    weights: str | None = Field(min_length=1)
    head_epochs: int = Field(ge=0)
    head_learning_rate: float = Field(gt=0, le=LARGEST)
    head_patience: int | None = Field(ge=1)  # None means `patience`
    steps_per_epoch: int | None = Field(ge=1, le=10**7)  # None means one pass over the training images
    quirks: list[Quirk]

    def options(self) -> dict[str, int]:
        return {quirk: 1 for quirk in self.quirks if quirk != "validate_in_training_mode"}

    def patience_in(self, phase: str) -> int | None:
        return (self.head_patience if phase == "head" else None) or self.patience

    def trains_head_first(self) -> bool:
        return self.head_epochs > 0 and self.weights is not None

    def phases(self) -> list[Phase]:
        if not self.trains_head_first():
            return super().phases()
        head = Phase(name="head", epochs=self.head_epochs, peak=self.head_learning_rate, schedule="constant")
        return [head, *super().phases()]
