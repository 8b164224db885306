"""Which solver a game gets."""

from tictac.game.game import Game
from tictac.solver.interface import Solver
from tictac.solver.tables import TableSolver


def solver_for(game: Game) -> Solver:
    return TableSolver(game)
