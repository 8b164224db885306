"""Which solver a game gets."""

from tictac.game.game import Game
from tictac.solver.interface import Budget, Solver
from tictac.solver.tables import TableSolver


def usual_budget(game: Game) -> Budget:
    """About half a second a board. A node takes longer the more lines there are."""
    return Budget(nodes=5 * 10**6 // max(len(game.lines), 25))


def solver_for(game: Game, budget: Budget | None = None) -> Solver:
    if game.fits_a_table:
        return TableSolver(game)
    from tictac.solver.proof_search import ProofSolver  # numba takes a second to import

    return ProofSolver(game, budget or usual_budget(game))
