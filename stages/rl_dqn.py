"""Train the deep Q-learner, and rate it exactly as it goes."""

import pandas as pd

from stages import files, params
from stages.resuming import checkpoint_folder
from tictac.agents.examiner import rate_player, seat_metrics
from tictac.agents.player import Player
from tictac.core.seeds import derive_seed
from tictac.deep.learner import DeepLearner, DqnSettings
from tictac.game.positions import Positions
from tictac.game.solver import minimax
from tictac.vision.device import DeviceName, pick_device


def main() -> None:
    settings, seed = params.read("dqn", DqnSettings), derive_seed(params.read("seed", int), "dqn")
    positions, device = Positions.load(files.POSITIONS), pick_device(params.read("device", DeviceName))
    labels, ratings = minimax(positions), []

    def curve_point(player: Player) -> dict[str, float]:
        """The last three columns are those of Q-learning's curve, so that `tictac compare` draws them alike."""
        ratings.append(rating := rate_player(player, positions, labels))
        return {
            **({} if rating.optimal_moves is None else {"optimal_moves": rating.optimal_moves}),
            "ways_to_beat": rating.first.ways_to_beat + rating.second.ways_to_beat,
            "first": rating.first.win,
            "second": rating.second.win,
            "mean": (rating.first.win + rating.second.win) / 2,
        }

    learner = DeepLearner(positions.shape, settings, device=device, seed=seed, observe=curve_point)
    folder = checkpoint_folder("dqn", settings, positions.shape, seed, learner.hardware)
    curve = pd.DataFrame(learner.fit(folder / "last.safetensors")).drop(columns="phase")
    curve.insert(0, "episodes", curve.pop("epoch") * settings.games_per_epoch)
    learner.player().save(files.model_path("dqn"))
    files.write_table(files.curve_path("dqn"), curve)

    # There are none if it resumed after its last epoch.
    rating = ratings[-1] if ratings else rate_player(learner.player(), positions, labels)
    files.write_metrics("dqn", {"dqn": rating.scalars() | seat_metrics(rating)})


if __name__ == "__main__":
    main()
