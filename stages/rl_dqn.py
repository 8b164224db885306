"""Train the deep Q-learner, and rate it exactly as it goes."""

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.needing_a_table import run_if_a_table_fits
from stages.support.resuming import checkpoint_folder
from tictac.agents.player import Player
from tictac.core.seeds import derive_seed
from tictac.examiner.rating import rate_player, seat_metrics
from tictac.game.positions import Positions
from tictac.learners.dqn import DqnSettings, train_dqn
from tictac.training.checkpoint import History
from tictac.training.device import processor
from tictac.training.run import Tracking


def main() -> None:
    settings, seed = params.read("dqn", DqnSettings), derive_seed(params.read("seed", int), "dqn")
    game, device = Positions.load(files.POSITIONS).shape, set_up_torch()
    ratings = []

    def curve_point(player: Player) -> dict[str, float]:
        """The last three columns are those of Q-learning's curve, so that `tictac compare` draws them alike."""
        rating = rate_player(player)
        ratings.append(rating)
        return {
            **({} if rating.optimal_moves is None else {"optimal_moves": rating.optimal_moves}),
            "ways_to_beat": sum(seat.ways_to_beat or 0 for seat in rating.seats().values()),
            "first": rating.first.win,
            "second": rating.second.win,
            "mean": (rating.first.win + rating.second.win) / 2,
        }

    def write_curve(history: History) -> None:
        figures = [{key: row[key] for key in row if key not in ("epoch", "phase")} for row in history]
        games = settings.cycles * settings.games
        files.write_curve("dqn", [{"episodes": games * epoch, **row} for epoch, row in enumerate(figures, 1)])

    tracking = Tracking(checkpoint_folder("dqn", settings, game, seed, device) / "last.safetensors", write_curve)
    player = train_dqn(game, settings, device=device, seed=seed, observe=curve_point, tracking=tracking)
    player.save(files.model_path("dqn"))

    # There are none if it resumed after its last epoch.
    rating = ratings[-1] if ratings else rate_player(player)
    metrics = {"dqn": rating.scalars() | seat_metrics(rating)}
    files.write_metrics("dqn", metrics | processor(device))


if __name__ == "__main__":
    run_if_a_table_fits("rl_dqn", main)
