"""Tables about the network that learns from other games."""

from statistics import mean

from tictac.report.markdown import count, percent, table
from workflow.tables.sources import over_seeds, span, study

_TRAINED_ON = {"generalist-seeds": "9 cells", "generalist-larger": "9 and 12 cells"}
_BOARDS = {"3x3x3": "3×3", "3x4x3": "3×4", "4x4x3": "4×4, three", "4x4x4": "4×4, four"}


def generalist_studies() -> str:
    def rows(name: str, change: str) -> list[list[str]]:
        return [
            [
                name,
                change.format(*runs.settings.values()),
                str(len(runs.runs)),
                *(over_seeds(runs, f"generalist.{metric}") for metric in ("accuracy", "opening_accuracy")),
                *(span(runs, f"generalist.{cause}", count) for cause in ("misread", "misjudged")),
            ]
            for runs in study(name)
        ]

    changes = {
        "generalist-seeds": "The defaults",
        "generalist-distance": "Only games at least {} lines away",
        "generalist-games": "Only {} games",
        "generalist-longer": "Three times as long",
    }
    header = ["Name", "Trained on", "Seeds", "All positions", "Three marks or fewer", "Wrong: misread", "Misjudged"]
    return table(header, [row for each in changes.items() for row in rows(*each)])


def generalist_on_larger_boards() -> str:
    rows = [
        [
            _BOARDS[board],
            trained_on,
            *(over_seeds(runs, f"generalist_on.{board}.{metric}") for metric in ("balanced_accuracy", "accuracy")),
            percent(mean(runs.values(f"generalist_on.{board}.commonest_accuracy"))),
        ]
        for board in list(_BOARDS)[1:]
        for name, trained_on in _TRAINED_ON.items()
        for runs in study(name)
    ]
    return table(["Board", "Trained on", "Balanced accuracy", "Plain accuracy", "The commonest label's, plain"], rows)


def generalist_as_a_player() -> str:
    def row(board: str) -> list[str]:
        seats = [f"generalist_plays.{board}.{seat}" for seat in ("first", "second")]
        shipped = [
            f"{percent(win)} won, {percent(loss)} lost; {'can' if beatable else 'cannot'} be beaten"
            for seat in seats
            for win, loss, beatable in [[runs.by_seed(f"{seat}.{key}")["0"] for key in ("win", "loss", "beatable")]]
        ]
        beaten = [f"{sum(runs.values(f'{seat}.beatable'))} of {len(runs.runs)}" for seat in seats]
        return [_BOARDS[board], *shipped, *beaten]

    (runs,) = study("generalist-seeds")
    header = ["Board", "The shipped one against random, moving first", "Second"]
    return table([*header, "Seeds that can be beaten, moving first", "Second"], map(row, list(_BOARDS)[:2]))


TABLES = (generalist_studies, generalist_on_larger_boards, generalist_as_a_player)
