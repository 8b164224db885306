"""The recipe of the five folds, for any network and for its baseline."""

from pydantic import Field

from tictac.core.own_files import is_own_file
from tictac.game.game import Game
from tictac.vision.config import require_architecture
from tictac.vision.model import Model
from tictac.vision.networks import plain
from tictac.vision.networks.catalog import ARCHITECTURES
from tictac.vision.networks.own import build_own
from tictac.vision.pretrained import load_pretrained
from tictac.vision.recipe import Recipe


class UnseenSettings(Recipe):
    weights: str | None = Field(min_length=1)
    width: int = Field(ge=1, le=1024)  # of the thinker, whose size the plain baseline has
    folds: int = Field(ge=2)
    validation: float = Field(gt=0, lt=1)
    share_reader: bool

    def shares_reader(self) -> bool:
        """Only a reader that was told the cells names them, and only the thinker's has the baseline's size."""
        return self.share_reader and self.architecture == "thinker" and self.cell_loss > 0

    def options(self) -> dict[str, int]:
        return {"width": self.width}

    def network(self, board: Game, seed: int) -> tuple[Model, Recipe]:
        """Untrained, and the recipe as it suits that network."""
        if is_own_file(self.architecture):
            model = build_own(self.architecture, board, seed)
        else:
            require_architecture("unseen", self.architecture, [*ARCHITECTURES, "own/FILE.py"])
            model = Model.build(self.config(board), ARCHITECTURES, seed)
        if self.weights:
            load_pretrained(model, self.weights, "unseen.weights")
        return model, self if model.config.reads_cells else self.model_copy(update={"cell_loss": 0})

    def baseline(self, board: Game, seed: int) -> tuple[Model, Recipe]:
        parts = {"architecture": "plain_judge", "cell_loss": 0} if self.shares_reader() else {"architecture": "plain"}
        recipe = self.model_copy(update={**parts, "late": None})
        return Model.build(recipe.config(board), plain.ARCHITECTURES, seed), recipe
