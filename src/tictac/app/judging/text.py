"""A result in words."""

from textwrap import indent

from tictac.app.judging.result import Result
from tictac.core.console import printable, printable_lines
from tictac.examiner.drawing import draw_board, how_soon, listed, outcome
from tictac.game.cell_names import has_coordinates, named
from tictac.game.game import Game


def _advice(result: Result, game: Game) -> list[str]:
    when = "" if result.verdict == "draw" else how_soon(result.moves_to_end)
    winning = result.verdict == result.to_move
    lines = [f"{result.to_move} to move. With perfect play: {f'{outcome(result.verdict)} {when}'.strip()}."]
    slower = [cell for cell in result.best_moves if cell not in result.quickest_moves]
    if result.verdict == "draw" or (winning and not result.quickest_moves):
        if result.best_moves:
            lines.append(f"Best moves: {named(result.best_moves, game)}.")
    elif winning:
        lines.append(f"Quickest win: {named(result.quickest_moves, game)}.")
        if slower:
            lines.append(f"Slower wins: {named(slower, game)}.")
    elif result.quickest_moves:
        lines.append(f"Every move loses. Holding out longest: {named(result.quickest_moves, game)}.")
    else:
        lines.append("Every move loses.")
    if result.undecided_moves:
        lines.append(
            f"The search left {len(result.undecided_moves)} of the moves undecided; --seconds gives it longer."
        )
    return lines


def result_as_text(result: Result, game: Game) -> str:
    lines = [draw_board(result.board, game) if result.board else "No board found."]
    if not result.sure:
        cells = listed(result.doubtful_cells)
        lines.append(f"Unsure (confidence {result.confidence:.0%})" + (f"; check cells: {cells}." if cells else "."))
    if result.problem and result.to_move:
        lines.append(f"{result.to_move} to move, but {result.problem}. --seconds gives it longer.")
    elif result.problem:
        lines.append(f"No game leads here: {result.problem}.")
    elif result.to_move:
        lines += _advice(result, game)
    elif result.verdict:
        lines.append(f"The game is over: {outcome(result.verdict)}.")
    if result.vision:
        lines.append(f"The vision network says: {outcome(result.vision['verdict'])} ({result.vision['chance']:.0%}).")
    if result.boards and len(result.boards) > 1:
        lines.append(f"That is the clearest of {len(result.boards)} boards. In reading order:")
        lines += [f"  {each['board']}{'' if each['sure'] else '  (unsure)'}" for each in result.boards]
    if result.crowded:
        lines.append("The picture may hold more boards than can be read at once. Crop it for the others.")
    if result.saved:
        lines.append(f"Saved as {printable(result.saved)}")
    # A drawn board keeps its lines, but a file's name gets none.
    given = printable_lines(result.input.expandtabs()) if result.boards is None else printable(result.input)
    if has_coordinates(game) and "\n" in given:  # it would fill the screen twice
        return indent("\n".join(lines), "  ") + "\n"
    return f"{given}\n" + indent("\n".join(lines), "  ") + "\n"
