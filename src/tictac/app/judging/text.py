"""A result in words."""

from textwrap import indent

from tictac.app.drawing import draw_board, listed, outcome
from tictac.app.judging.result import Result
from tictac.core.console import printable, printable_lines
from tictac.game.game import Game


def _advice(result: Result) -> list[str]:
    if result.verdict == "draw":
        return [f"{result.to_move} to move. With perfect play: a draw.", f"Best moves: {listed(result.best_moves)}."]
    when, winning = (
        "at once" if result.moves_to_end == 1 else f"in {result.moves_to_end} moves",
        result.verdict == result.to_move,
    )
    slower = [cell for cell in result.best_moves if cell not in result.quickest_moves]
    return [
        f"{result.to_move} to move. With perfect play: {outcome(result.verdict)} {when}.",
        f"{'Quickest win' if winning else 'Every move loses. Holding out longest'}: {listed(result.quickest_moves)}.",
        *([f"Slower wins: {listed(slower)}."] if winning and slower else []),
    ]


def result_as_text(result: Result, game: Game) -> str:
    lines = [draw_board(result.board, game.cols) if result.board else "No board found."]
    if not result.sure:
        cells = listed(result.doubtful_cells)
        lines.append(f"Unsure (confidence {result.confidence:.0%})" + (f"; check cells: {cells}." if cells else "."))
    if result.problem:
        lines.append(f"No game leads here: {result.problem}.")
    elif result.to_move:
        lines += _advice(result)
    elif result.verdict:
        lines.append(f"The game is over: {outcome(result.verdict)}.")
    if result.vision:
        lines.append(f"The vision network says: {outcome(result.vision['verdict'])} ({result.vision['chance']:.0%}).")
    if result.boards and len(result.boards) > 1:
        lines.append(f"That is the clearest of {len(result.boards)} boards. In reading order:")
        lines += [f"  {each['board']}{'' if each['sure'] else '  (unsure)'}" for each in result.boards]
    if result.saved:
        lines.append(f"Saved as {printable(result.saved)}")
    # A drawn board keeps its lines, but a file's name gets none.
    given = printable_lines(result.input.expandtabs()) if result.boards is None else printable(result.input)
    return f"{given}\n" + indent("\n".join(lines), "  ") + "\n"
