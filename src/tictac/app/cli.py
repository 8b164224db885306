"""The `tictac` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tictac.app.options import (
    AGENT_HELP,
    TAKES_BOARDS,
    Agent,
    Agents,
    Board,
    CodeStyle,
    ComparisonFormat,
    Csv,
    Digits,
    ExportFormat,
    First,
    Function,
    Json,
    Memory,
    Opponent,
    RatingSeconds,
    Seconds,
    Seed,
    Shared,
    Side,
    Starter,
    Strength,
    Style,
    Timeout,
    Trust,
    code_options,
    game_of,
    sharing_of,
)
from tictac.core.console import escape_what_cannot_be_encoded, printable_lines
from tictac.core.errors import InputError, describe_os_error, naming_what_to_install

app = typer.Typer(
    help="Play, rate and judge tic-tac-toe.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from tictac.core.version import version

        print(f"tictac {version()}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
def play(
    named: Annotated[str | None, Argument(metavar="[AGENT]", help="The same as --agent.")] = None,
    agent: Annotated[
        str | None, Option(help=f"{AGENT_HELP} By default unbeatable, and on another board perfect.")
    ] = None,
    first: Annotated[Starter, Option(case_sensitive=False, help="Who moves first, as X.")] = Starter.you,
    seed: Seed = None,
    board: Board = None,
    style: CodeStyle = Style.tictac,
    function: Function = None,
    timeout: Timeout = None,
    strength: Annotated[
        Strength | None,
        Option(case_sensitive=False, help="For alphazero: its network with mistakes, alone, or with its search."),
    ] = None,
) -> None:
    """Play a game at the console."""
    from tictac.app.commands.play import play_game
    from tictac.game.game import CLASSIC

    if named and agent:
        raise InputError(f"two agents are named, {named} and {agent}; give one")
    game = game_of(board)
    usual = "unbeatable" if game in (None, CLASSIC) else "perfect"
    play_game(
        named or agent or usual,
        strength=strength and strength.value,
        you_start=first == Starter.you,
        seed=seed,
        game=game,
        options=code_options(style, function, timeout, seed),
    )


@app.command()
def rate(
    agents: Agents,
    as_json: Json = False,
    games: Annotated[int | None, Option(min=1, max=10**8, help="Also play this many games against random.")] = None,
    log_losses: Annotated[Path | None, Option(help="Write the games that it lost to this new CSV file.")] = None,
    seed: Seed = None,
    board: Board = None,
    csv: Csv = None,
    opponent: Opponent = None,
    mistakes: Annotated[int, Option(min=0, max=5000, help="How many of its commonest mistakes to show.")] = 3,
    style: CodeStyle = Style.tictac,
    function: Function = None,
    timeout: Timeout = None,
    memory: Memory = 2000,
    seconds: RatingSeconds = None,
    shared: Shared = None,
    trust: Trust = False,
) -> None:
    """Compute an agent's results, and where it goes wrong. Several agents get a row each."""
    game, options = game_of(board), code_options(style, function, timeout, seed or 0, memory, seconds)
    if len(agents) == 1 and not csv and not shared:
        from tictac.app.commands.rate import rate_agent

        rate_agent(
            agents[0],
            as_json=as_json,
            games=games,
            log=log_losses,
            seed=seed,
            game=game,
            options=options,
            mistakes=mistakes,
            opponent=opponent,
        )
        return
    if games or log_losses:
        raise InputError("--games and --log-losses are for one agent, without --csv or --shared")
    from tictac.app.commands.rate_many import rate_agents

    sharing = sharing_of(shared, trust)
    if not rate_agents(
        agents,
        game=game,
        options=options,
        sharing=sharing,
        as_json=as_json,
        csv=csv,
        mistakes=mistakes,
        opponent=opponent,
    ):
        raise typer.Exit(1)


@app.command()
def tournament(
    agents: Annotated[list[str], Argument(help=f"{AGENT_HELP} Or the --out of tictac grade.", metavar="AGENT...")],
    board: Board = None,
    games: Annotated[
        int | None, Option(help="For each pair, half from each seat: 100, or two for each opening.")
    ] = None,
    move_time: Annotated[
        float | None,
        Option(min=0.01, max=10**6, metavar="SECONDS", help="For a move. Searches use it, and a later move loses."),
    ] = None,
    openings: Annotated[Path | None, Option(metavar="FILE", help="A list of moves on each line.")] = None,
    save: Annotated[
        Path | None, Option(metavar="DIR", help="For the standings and every game. A tournament that is there goes on.")
    ] = None,
    csv: Csv = None,
    seed: Seed = None,
    style: CodeStyle = Style.tictac,
    function: Function = None,
    timeout: Timeout = None,
    memory: Memory = 2000,
    seconds: Annotated[
        float | None, Option(min=0.01, max=10**6, help="For each pair and seat, after which no further opening starts.")
    ] = None,
    shared: Shared = None,
    trust: Trust = False,
) -> None:
    """Play every pair of agents from both seats, or compute their results where that can be done."""
    from tictac.app.commands.tournament import run_tournament
    from tictac.examiner.tournament import Schedule

    options = code_options(style, function, timeout, seed or 0, memory, seconds)._replace(move_time=move_time)
    schedule, sharing = Schedule(games, openings, save), sharing_of(shared, trust)
    if not run_tournament(agents, game=game_of(board), options=options, sharing=sharing, schedule=schedule, csv=csv):
        raise typer.Exit(1)


@app.command()
def review(
    game: Annotated[list[str], Argument(metavar="GAME", help="Moves such as h8 i9, or a file of them, PSQ or SGF.")],
    board: Board = None,
    as_json: Json = False,
    seconds: Seconds = 10,
) -> None:
    """Name the move at which a game was lost, and a better one."""
    from tictac.app.commands.review import review_game

    review_game(" ".join(game), game=game_of(board), as_json=as_json, seconds=seconds)


@app.command()
def engine(
    agent: Agent = "alphazero", style: CodeStyle = Style.tictac, function: Function = None, seed: Seed = None
) -> None:
    """Be a program that speaks the Gomocup protocol, for any match manager."""
    from tictac.app.commands.engine import run_engine

    run_engine(agent, code_options(style, function, None, seed))


@app.command()
def grade(
    path: Annotated[
        Path,
        Argument(metavar="PATH", help="A course system's export, a folder or a zip; or one student's file or zip."),
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="For grades.csv, leaderboard.html and the pages of feedback.")
    ] = None,
    only_list: Annotated[bool, Option("--list", help="Print the roster as CSV, and run nothing.")] = False,
    roster: Annotated[Path | None, Option(metavar="FILE", help="Use this corrected roster.")] = None,
    shared: Shared = None,
    agent_file: Annotated[
        str | None, Option(metavar="NAME", help="The file that you asked for, such as agent.py.")
    ] = None,
    allow_tictac: Annotated[
        bool, Option("--allow-tictac", help="Rank those that ask our agents or solver too.")
    ] = False,
    opponent: Opponent = None,
    board: Board = None,
    seed: Seed = None,
    style: CodeStyle = Style.tictac,
    function: Function = None,
    timeout: Timeout = None,
    memory: Memory = 2000,
    seconds: RatingSeconds = None,
    trust: Trust = False,
) -> None:
    """Grade a class's agents, each confined to a copy of its own files."""
    from tictac.app.commands.grade import Assignment, grade_class, list_class
    from tictac.game.game import CLASSIC

    options = code_options(style, function, timeout, seed or 0, memory, seconds)
    assignment = Assignment(path, options, sharing_of(shared, trust), roster, agent_file, allow_tictac, opponent)
    if only_list:
        list_class(assignment)
    else:
        grade_class(assignment, out, game_of(board) or CLASSIC)


@app.command(context_settings=TAKES_BOARDS)
def explain(
    agent: Agent,
    position: Annotated[
        str, Argument(metavar="BOARD", help="A board like xo./.x./..o, moves like h8 i9, or a file of either.")
    ],
    as_json: Json = False,
    first: First = Side.X,
    board: Board = None,
    digits: Digits = None,
    style: CodeStyle = Style.tictac,
    function: Function = None,
    timeout: Timeout = None,
    seconds: Seconds = 3,
) -> None:
    """Show an agent's value for each empty cell, beside perfect play's."""
    from tictac.app.commands.explain import explain_agent

    explain_agent(
        agent,
        position,
        game=game_of(board),
        first=first.value,
        digits=digits,
        as_json=as_json,
        options=code_options(style, function, timeout, 0),
        seconds=seconds,
    )


@app.command()
def export(
    name: Annotated[str, Argument(metavar="AGENT|NETWORK|images", help="An agent, a network, or the data set.")],
    kind: Annotated[ExportFormat, Option("--format", case_sensitive=False)],
    out: Annotated[Path | None, Option(help="Where to write. An agent goes to standard output without it.")] = None,
    approximate: Annotated[bool, Option("--approximate", help="Even if the table would move otherwise.")] = False,
) -> None:
    """Write an agent as q_table.csv or level1.txt, a network as ONNX or .pt2, or the images as PNG or Parquet."""
    from tictac.app.commands.export import export_agent, export_trained_network

    is_for_images = kind in (ExportFormat.png, ExportFormat.parquet)
    if is_for_images and name.lower() != "images":
        raise InputError(
            f"--format {kind} is for the data set, as in tictac export images --format {kind} --out images"
        )
    if is_for_images:
        from tictac.app.commands.export_images import export_images

        export_images(out, as_parquet=kind == ExportFormat.parquet)
    elif kind in (ExportFormat.onnx, ExportFormat.pt2):
        export_trained_network(name, "onnx" if kind == ExportFormat.onnx else "pt2", out)
    else:
        export_agent(name, as_q_csv=kind == ExportFormat.q_csv, approximate=approximate, out=out)


@app.command(context_settings=TAKES_BOARDS)
def judge(
    inputs: Annotated[
        list[str],
        Argument(
            metavar="INPUT...",
            help="Boards like xo./.x./..o, moves like 'h8 i9', files of either, pictures, folders of pictures, "
            "or - for standard input.",
        ),
    ],
    as_json: Json = False,
    first: First = Side.X,
    save_to: Annotated[Path | None, Option(help="A folder for the pictures with their readings drawn on.")] = None,
    labels: Annotated[Path | None, Option(help="Score against this CSV file, with columns file and board.")] = None,
    board: Board = None,
    digits: Digits = None,
    seconds: Seconds = 10,
) -> None:
    """Say who is winning under perfect play, and the best moves."""
    from tictac.app.commands.judge import judge_inputs

    if not judge_inputs(
        inputs,
        first=first.value,
        as_json=as_json,
        save_to=save_to,
        labels=labels,
        game=game_of(board),
        digits=digits,
        seconds=seconds,
    ):
        raise typer.Exit(1)


@app.command("game", context_settings=TAKES_BOARDS)
def judge_a_game(
    lines: Annotated[
        str,
        Argument(
            metavar="LINES", help="The winning lines, like '0 1 2, 2 3 4'; a file of them; or a size, like 6x6x4."
        ),
    ],
    position: Annotated[
        str | None, Argument(metavar="[POSITION]", help="X, O or . for each cell; by default, the start.")
    ] = None,
    cells: Annotated[int | None, Option(help="How many there are; by default, up to the highest in a line.")] = None,
    model: Annotated[Path | None, Option(help="A generalist of your own, instead of the shipped one.")] = None,
    as_json: Json = False,
    seconds: Seconds = 10,
) -> None:
    """Judge a game of your own with the generalist, beside the solver."""
    from tictac.app.commands.game import judge_game

    judge_game(lines, position, cells=cells, model=model, as_json=as_json, seconds=seconds)


@app.command()
def serve(
    agents: Annotated[
        list[str] | None,
        Argument(metavar="[AGENT]...", help="Further opponents, the --out of tictac grade, or a saved tournament."),
    ] = None,
    host: Annotated[
        str | None, Option(metavar="ADDRESS", help="Serve other devices too, behind a key. 0.0.0.0 is every address.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    leaders: Annotated[int, Option(min=1, max=50, help="How many agents of a graded class to offer.")] = 5,
    board: Board = None,
    style: CodeStyle = Style.tictac,
    function: Function = None,
    timeout: Timeout = None,
    memory: Memory = 2000,
    shared: Shared = None,
    trust: Trust = False,
) -> None:
    """Serve the web page: to this computer, or with --host to a class."""
    from tictac.app.commands.serve import serve_page

    options = code_options(style, function, timeout, None, memory)
    serve_page(
        agents or [],
        host=host,
        port=port,
        game=game_of(board),
        options=options,
        leaders=leaders,
        sharing=sharing_of(shared, trust),
    )


@app.command()
def sweep(
    grid: Annotated[list[str], Option("-S", "--set-param", help="As for DVC, such as seed=0,1,2. Repeat it.")],
    targets: Annotated[list[str] | None, Argument(metavar="[STAGE]...", help="By default, every stage.")] = None,
    name: Annotated[str, Option(help="The start of the experiments' names.")] = "sweep",
    address: Annotated[
        str | None, Option(help="A Dask scheduler. Without one, the trials run on this machine.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, help="Local trials at a time; by default one per GPU or core.")
    ] = None,
    csv: Csv = None,
    runs: Annotated[Path | None, Option(help="Write a row per trial to this file, for tictac compare.")] = None,
) -> None:
    """Run a grid of DVC experiments, on this machine or on a Dask cluster."""
    from tictac.app.commands.sweep import sweep
    from tictac.sweep.grid import Grid

    if not sweep([Grid(grid, targets or [])], name=name, address=address, workers=workers, csv=csv, runs=runs):
        raise typer.Exit(1)


@app.command()
def origin(
    file: Annotated[Path, Argument(help="A model, a file of metrics or any other output of the pipeline.")],
    as_json: Json = False,
) -> None:
    """Say which settings, code and inputs made a result, and whether they are still the project's."""
    from tictac.app.commands.origin import show_origin

    if not show_origin(file, as_json=as_json):
        raise typer.Exit(1)


@app.command()
def compare(
    sources: Annotated[
        list[str],
        Argument(metavar="SOURCE...", help="Studies, their tables, sweeps, DVC experiments (* fits any) or commits."),
    ],
    metric: Annotated[
        list[str] | None, Option("-m", "--metric", help="A name or its ending; repeat it. By default, all that differ.")
    ] = None,
    table_format: Annotated[ComparisonFormat, Option("--format", case_sensitive=False)] = ComparisonFormat.markdown,
    against: Annotated[str, Option(help="The number of the row that others are compared with, or previous.")] = "1",
    each_seed: Annotated[bool, Option("--each-seed", help="Also give every seed's value.")] = False,
    plot: Annotated[Path | None, Option(help="Draw the learning curves to this PNG, PDF or SVG file.")] = None,
    curve: Annotated[str | None, Option(help="What to draw, such as validation_loss.")] = None,
    versus: Annotated[str | None, Option(help="Draw the metrics against this setting, instead of curves.")] = None,
    by_model: Annotated[bool, Option("--by-model", help="A row for each network or learner of a run.")] = False,
) -> None:
    """Compare runs over their seeds, and say whether a difference exceeds the noise."""
    from tictac.app.commands.compare import compare

    compare(
        sources,
        metrics=metric or [],
        table_format=table_format.value,
        against=against,
        each_seed=each_seed,
        plot=plot,
        curve=curve,
        versus=versus,
        models_as_rows=by_model,
    )


def main() -> None:
    escape_what_cannot_be_encoded()
    try:
        with naming_what_to_install():
            app()
    except InputError as error:
        sys.exit(printable_lines(f"error: {error}"))
    except OSError as error:
        sys.exit(printable_lines(f"error: {describe_os_error(error)}"))


def pbrain() -> None:
    """`tictac engine` under a name that Gomocup's managers accept."""
    sys.argv[1:1] = ["engine"]
    main()
