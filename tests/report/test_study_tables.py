"""A study's table after a spreadsheet, and which of its runs are seeds of one configuration."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tictac.core.errors import InputError
from tictac.core.study import Study
from tictac.report.comparison import configurations


def load(folder, text):
    (folder / "t.csv").write_text(text, newline="")
    return Study.load(folder / "t.csv")


@given(
    rows=st.lists(st.tuples(st.integers(1, 99), st.integers(-(10**7), 10**7)), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([".", ",", ".,", ",.", ", "]),
    above=st.sampled_from(["", "My runs\r\n\r\n", "\ufeff"]),
    as_percent=st.booleans(),
)
def test_every_spelling_gives_the_clean_table(tmp_path_factory, rows, separator, marks, above, as_percent):
    def spelled(number, form):
        return format(number, form).translate({ord("."): marks[0], ord(","): marks[1:]})

    def write(path, table):
        path.parent.mkdir(exist_ok=True)
        text = pd.DataFrame(table).to_csv(sep=separator, index=False, lineterminator="\r\n")
        path.write_text(above + text + separator * 3 + "\r\n", "utf-8", newline="")

    folder, (shares, counts) = tmp_path_factory.mktemp("study"), zip(*rows, strict=True)
    wins = [spelled(share / 100, ".2%" if as_percent else ".2f") for share in shares]
    runs = {
        "Run": [f"r{seed}" for seed in range(len(rows))],
        "seed": range(len(rows)),
        "params.rate": spelled(0.2, ".2f"),
    }
    write(folder / "t.csv", runs | {"win": wins, "ways": [spelled(count, ",") for count in counts]})
    write(folder / "curves/t.csv", {"run": runs["Run"], "curve": "q", "x_name": "episodes", "x": 1, "mean": wins})
    study = Study.load(folder / "t.csv")
    assert study.runs["win"].tolist() == study.curves["mean"].tolist() == [share / 100 for share in shares]
    assert study.runs["ways"].tolist() == list(counts) and set(study.runs["params.rate"]) == {"0.2"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run,seed,win\na,0,0.9\nStd dev,,0.001\n", "line 3: looks like a summary"),
        ("run,seed,win\na,0,0.9\nAverage,0,0.9\n", "line 3: looks like a summary"),
        ("run,seed,win\na,0,0.9\nspread,1.5,0.1\n", "line 3: looks like a summary"),
        ("run\tseed\tways\na\t0\t980\nb\t1\t1,020\n", "line 3: ways = '1,020': may be 1020 or 1.02"),
        ("run;seed;win\na;0;0,5\nb;1;0.5\n", "decimal comma, but .* a decimal point"),
        ("run,seed,time\na,0,5 s\nb,1,6 s\n", "line 2: time = '5 s': should be a plain number"),
    ],
)
def test_what_is_no_run_or_no_number_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_a_column_of_words_is_left_out_with_a_note(tmp_path, capsys):
    assert load(tmp_path, "run,seed,win,safe\na,0,1,WAHR\n").metrics == ["win"]
    assert "the column safe holds words" in capsys.readouterr().err


def test_a_setting_is_one_however_it_is_spelled(tmp_path):
    study = load(tmp_path, "run,seed,params.a,params.b,win\na,0,0.20,TRUE,1\nb,1,0.2,true,2\nc,2,2e-1,True,3\n")
    assert [len(row.runs) for row in configurations({"t": study})] == [3]


def run(seed, settings, code="a", commit="c1"):
    origin = {"settings": settings, "code": {"rl_qlearn": code}, "inputs": {}}
    row = {"run": f"r{seed}", "seed": str(seed), "win": seed / 10, "commit": commit}
    return Study(pd.DataFrame([row | ({"origin": json.dumps(origin)} if settings else {})]), pd.DataFrame())


@pytest.mark.parametrize(
    ("other", "apart_by"),
    [
        (run(1, {"q.episodes": "9"}, commit="c2"), []),
        (run(1, {"q.episodes": "9", "cnn.epochs": "3"}), []),  # it ran a further stage
        (run(1, {"q.episodes": "100"}), ["q.episodes"]),
        (run(1, {"q.episodes": "9", "q.late.share": "1"}), ["q.late.share"]),
        (run(1, {"q.episodes": "9"}, code="b"), ["code"]),
        (run(1, None, commit="c2"), ["commit"]),  # a table of an earlier release
    ],
)
def test_runs_are_pooled_only_if_nothing_but_their_seed_differs(other, apart_by):
    rows = configurations({"one": run(0, {"q.episodes": "9"}), "other": other})
    assert len(rows) == 1 + len(apart_by) and list(rows[0].settings) == apart_by
