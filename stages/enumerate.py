"""List every position that play can reach."""

from stages import files, params
from tictac.game.board import OPEN
from tictac.game.game import Game, GridSettings
from tictac.game.positions import enumerate_positions


def main() -> None:
    positions = enumerate_positions(Game.on_grid(**params.read("board", GridSettings).model_dump()))
    positions.save(files.POSITIONS)
    finished = int((positions.outcomes != OPEN).sum())
    files.write_metrics("positions", {"positions": {"total": len(positions), "finished": finished}})


if __name__ == "__main__":
    main()
