"""Train a network by self-play with a tree search, and examine it alone, on the first of its boards, as it goes."""

from stages import files, params
from stages.support.hardware import set_up_torch
from stages.support.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.examiner.strength import against_every_defence, strength
from tictac.examiner.walk import SEATS
from tictac.learners.alphazero import AlphaZeroSettings, save_alphazero, train_alphazero
from tictac.training.checkpoint import History
from tictac.training.device import processor
from tictac.training.run import Tracking

WALKED_POSITIONS = 2_500_000


def main() -> None:
    settings, seed = params.read("alphazero", AlphaZeroSettings), derive_seed(params.read("seed", int), "alphazero")
    device = set_up_torch(sizes_vary=True)

    def write_curve(history: History) -> None:
        files.write_curve("alphazero", [{key: row[key] for key in row if key != "phase"} for row in history])

    tracking = Tracking(checkpoint_folder("alphazero", settings, seed, device) / "last.safetensors", write_curve)
    player = train_alphazero(settings, device=device, seed=seed, observe=strength, tracking=tracking)
    save_alphazero(player, files.model_path("alphazero"))

    seats = {name: against_every_defence(player, seat, WALKED_POSITIONS) for name, seat in SEATS.items()}
    metrics = {"alphazero": {"board": str(player.game), **strength(player), **seats}}
    files.write_metrics("alphazero", metrics | processor(device))


if __name__ == "__main__":
    main()
