"""The options that several subcommands share. Nothing heavy is imported, so that --help is instant."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from tictac.agents.user_code.process import CodeOptions
    from tictac.examiner.copies import Sharing
    from tictac.game.game import Game

AGENT_HELP = (
    "random, minimax, perfect, qlearn, td, selfplay, unbeatable, vision, dqn, generalist, alphazero, "
    "alphazero-policy, ladder-1 to ladder-4, the path of a table or model, FILE.py[:FUNCTION], a notebook, or "
    "engine:COMMAND for a program that speaks the Gomocup protocol. "
    "A file on its own runs with your rights. In a checkout a name means the agent that you trained "
    "there, if any, and shipped:NAME the package's."
)
Agent = Annotated[str, Argument(help=AGENT_HELP, metavar="AGENT")]
Agents = Annotated[list[str], Argument(help=AGENT_HELP, metavar="AGENT...")]
Board = Annotated[str | None, Option("--board", help="Rows x columns x marks in a row, such as 4x4x3; or qubic.")]
Csv = Annotated[Path | None, Option(help="Also write the table to this file.")]
Digits = Annotated[
    str | None, Option(help="What the numbers of a board stand for: .XO for 0, 1 and 2, or such as -1=.,0=O,1=X")
]
Timeout = Annotated[
    float | None, Option(min=0.01, max=10**6, help="The seconds that a file has for one answer: 10, and 60 for cs50.")
]
Memory = Annotated[int, Option(min=100, max=10**7, help="The megabytes that each of several files may use.")]
Seconds = Annotated[float, Option(min=0.01, max=10**6, help="For the search, on a board of more than 16 cells.")]
RatingSeconds = Annotated[
    float | None, Option(min=0.01, max=10**6, help="For each part of a rating that is not exact: 20.")
]
Shared = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Give every submission this file or folder. Repeat it.")
]
Opponent = Annotated[str | None, Option(metavar="AGENT", help="Give the chances against this one, not against random.")]
Trust = Annotated[bool, Option("--trust", help="Run several files even where they cannot be confined.")]
Function = Annotated[str | None, Option(help="The function in every file: NAME, CLASS or CLASS.METHOD.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Seed = Annotated[int | None, Option(min=0, help="Makes the random choices repeatable.")]


class Starter(StrEnum):
    you = "you"
    agent = "agent"


class Strength(StrEnum):
    easy = "easy"
    medium = "medium"
    hard = "hard"


class Side(StrEnum):
    X = "X"
    O = "O"  # noqa: E741


class ExportFormat(StrEnum):
    q_csv = "q-csv"
    td_text = "td-text"
    onnx = "onnx"
    pt2 = "pt2"
    png = "png"
    parquet = "parquet"


class ComparisonFormat(StrEnum):
    markdown = "markdown"
    csv = "csv"
    latex = "latex"


class Style(StrEnum):
    tictac = "tictac"
    cs50 = "cs50"
    kaggle = "kaggle"


CodeStyle = Annotated[Style, Option(case_sensitive=False, help="How the function of an agent's file is called.")]
First = Annotated[Side, Option(case_sensitive=False, help="Who began, where the marks leave it open.")]
# A board may begin with a dash, which must not be taken for an option (nor its letters for -h).
TAKES_BOARDS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


def game_of(board: str | None) -> "Game | None":
    from tictac.game.notation import parse_size

    return None if board is None else parse_size(board)


def code_options(
    style: Style,
    function: str | None,
    timeout: float | None,
    seed: int | None,
    memory: int = 2000,
    seconds: float | None = None,
) -> "CodeOptions":
    from tictac.agents.user_code.convention import Convention
    from tictac.agents.user_code.process import CodeOptions

    return CodeOptions(Convention(style.value, function), timeout, seed, memory, seconds)


def sharing_of(shared: list[Path] | None, trust: bool) -> "Sharing":
    from tictac.examiner.copies import Sharing

    return Sharing(tuple(shared or ()), trust)
