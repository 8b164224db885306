"""List every position that play can reach."""

from stages import files, params
from tictac.game.board import OPEN, Shape
from tictac.game.positions import enumerate_positions


def main() -> None:
    positions = enumerate_positions(params.read("board", Shape))
    positions.save(files.POSITIONS)
    finished = int((positions.outcomes != OPEN).sum())
    files.write_metrics("positions", {"positions": {"total": len(positions), "finished": finished}})


if __name__ == "__main__":
    main()
