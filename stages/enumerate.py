"""List every position that play can reach."""

from stages import files, params
from tictac.core.errors import InputError
from tictac.core.tensor_file import write_arrays
from tictac.game.board import OPEN
from tictac.game.game import Game, GridSettings
from tictac.game.positions import enumerate_positions

MOST_CELLS = 144  # the networks' memory grows with the square of this


def main() -> None:
    game = Game.on_grid(**params.read("board", GridSettings).model_dump())
    if game.cells > MOST_CELLS:
        raise InputError(f"board = {game}: the networks take boards of at most {MOST_CELLS} cells")
    if not game.fits_a_table:
        print(f"{game} has too many positions to list, so the stage label samples some.")
        write_arrays(files.POSITIONS, "positions", {}, board=game.as_keys())
        files.write_metrics("positions", {"positions": {"total": None, "finished": None}})
        return
    positions = enumerate_positions(game)
    positions.save(files.POSITIONS)
    finished = int((positions.outcomes != OPEN).sum())
    files.write_metrics("positions", {"positions": {"total": len(positions), "finished": finished}})


if __name__ == "__main__":
    main()
