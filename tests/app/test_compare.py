import io

import pandas as pd
import pytest
from typer.testing import CliRunner

from tictac.app.cli import app
from tictac.core.errors import InputError
from tictac.core.study import Study
from tictac.report.comparison import configurations
from tictac.report.learning_curves import draw_curves
from tictac.report.setting_plot import draw_against
from tictac.report.side_by_side import by_model

WINS = {"0.2": [0.90, 0.91, 0.92], "0.5": [0.905, 0.92, 0.90], "[1_%] $": [0.97, 0.98, 0.99]}


def study_of(wins):
    runs = pd.DataFrame(
        {"run": f"{rate}-{seed}", "seed": seed, "params.q.rate": rate, "params.q.same": "1", "q.mean_win": win}
        | {"q.beatable": win < 0.95, "q.constant": 7}
        for rate, values in wins.items()
        for seed, win in enumerate(values)
    )
    curves = pd.DataFrame(
        {"run": run, "curve": "q", "x_name": "episodes", "x": 10**step, "first": 0.5, "mean": win * step / 4}
        for run, win in zip(runs["run"], runs["q.mean_win"], strict=True)
        for step in range(5)
    )
    return Study(runs, curves)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study_of(WINS).save(path := tmp_path / "metrics/studies/rates.csv")
    return path


def compare(*arguments):
    return CliRunner().invoke(app, ["compare", *map(str, arguments)], catch_exceptions=False).stdout


def test_a_column_per_setting_and_a_row_per_configuration(path):
    lines = compare("rates", "--each-seed", "-m", "MEAN_WIN").splitlines()
    assert lines[0] == "| q.rate | Seeds | q.mean_win | Each seed | Difference |"
    assert lines[2] == "| 0.2 | 3 | 91.00% (88.52 to 93.48) | 0: 90.00, 1: 91.00, 2: 92.00 |  |"
    assert "-0.17 points: within noise" in lines[3] and "+7.00 points: beyond noise (p = 0.002)" in lines[4]
    assert "(95.52 to 100.00)" in lines[4]
    by_default = compare(path)
    assert "| 3 of 3 (44 to 100%) |" in by_default and "constant" not in by_default


@pytest.mark.parametrize(
    ("against", "sizes"), [("3", [-0.07, -0.07167, None]), ("previous", [None, -0.00167, 0.07167])]
)
def test_csv_holds_plain_numbers(path, against, sizes):
    table = pd.read_csv(io.StringIO(compare(path, "--format", "csv", "--each-seed", "--against", against)))
    pd.testing.assert_series_equal(table["q.mean_win.difference"], pd.Series(sizes), check_names=False, atol=1e-5)
    assert table["q.mean_win.seed_2"].tolist() == [0.92, 0.90, 0.99]


def test_users_text_stays_text(path):
    assert r"{}[1\_\%] \$ " in compare(path, "--format", "latex") and r"| \[1\_%\] \$ |" in compare(path)
    study_of({"=1+1": [0.5], "2": [0.6]}).save(path)
    assert "\n'=1+1," in compare(path, "--format", "csv") and "| =1+1 | 1 | 50.00% (one run) |" in compare(path)


def test_a_negative_setting_stays_a_number(path):
    study_of({"-10": [0.5], "-0.5": [0.6]}).save(path)
    assert pd.read_csv(path)["params.q.rate"].tolist() == [-10, -0.5]
    assert "\n-10,1," in compare(path, "--format", "csv")


def test_two_seeds_are_too_few(path):
    study_of({"a": [0.5, 0.51], "b": [0.9, 0.91]}).save(path)
    assert "| 90.50% (too few seeds) | +40.00 points: too few seeds |" in compare(path)


def test_sources_pool_their_seeds_but_a_repeat_is_no_further_seed():
    one = study_of({"a": [0.1, 0.2, 0.3]})
    first, rest = (Study(part, one.curves) for part in (one.runs[:1], one.runs[1:]))
    (pooled,) = configurations({"first": first, "rest": rest, "again": one})
    assert pooled.values("q.mean_win") == [0.1, 0.2, 0.3]
    other_code = configurations({"one": one, "other": study_of({"a": [0.4, 0.5, 0.6]})})
    assert [row.settings for row in other_code] == [{"source": "one"}, {"source": "other"}]


def test_curves_are_averaged_labelled_and_on_a_fitting_axis(path):
    drawing = draw_curves(configurations({"rates": Study.load(path)}))
    (axes,) = drawing.axes
    assert axes.get_xscale() == "log" and axes.lines[2].get_ydata()[-1] == pytest.approx(0.98)
    assert [text.get_text() for text in drawing.legends[0].get_texts()] == [f"q.rate={rate}" for rate in WINS]
    compare(path, "--plot", "out/curves.png", "--curve", "first")
    assert (path.parents[2] / "out/curves.png").read_bytes().startswith(b"\x89PNG")


def test_configurations_may_have_different_learners_or_no_curves():
    one, other, bare = (study_of({rate: [0.5]}) for rate in "abc")
    network = other.curves.assign(curve="cnn", x_name="epoch").rename(columns={"mean": "validation_accuracy"})
    studies = {"one": one, "other": Study(other.runs, network), "bare": Study(bare.runs, pd.DataFrame())}
    panels = draw_curves(configurations(studies)).axes
    assert [(axes.get_title(), len(axes.lines)) for axes in panels] == [("q", 1), ("cnn", 1)]


def test_a_metric_against_a_setting(path):
    study_of({"0.01": [0.5, 0.6, 0.7], "1": [0.9], "0.1": [0.7, 0.8, 0.9]}).save(path)
    (axes,) = draw_against(configurations({"rates": Study.load(path)}), ["q.mean_win"], "rate").axes
    means, _, (bars,) = axes.containers[0]
    assert axes.get_xscale() == "log" and means.get_xydata().ravel() == pytest.approx([0.01, 0.6, 0.1, 0.8, 1, 0.9])
    assert bars.get_segments()[0][:, 1] == pytest.approx([0.3516, 0.8484], abs=1e-4)
    compare(path, "-m", "mean_win", "--plot", "rates.svg", "--versus", "q.rate")


def test_two_networks_in_one_test_and_one_panel(path):
    scores = {"test_cnn.accuracy": [0.90, 0.91, 0.92], "test_mine.accuracy": [0.97, 0.98, 0.99]}
    runs = pd.DataFrame({"run": ["a", "b", "c"], "seed": range(3), **scores})
    curves = [
        {"run": run, "curve": name, "x_name": "epoch", "x": 1, "loss": 1} for run in "abc" for name in ("cnn", "mine")
    ]
    Study(runs, pd.DataFrame(curves)).save(path)
    assert "| mine | 3 | 98.00% (95.52 to 100.00) | +7.00 points: beyond noise" in compare(path, "--by-model")
    (axes,) = draw_curves(configurations({"both": by_model(Study.load(path))})).axes
    assert len(axes.lines) == 2


def test_latex_has_plain_headers_and_numbers(path):
    lines = [" ".join(line.split()) for line in compare(path, "--format", "latex", "-m", "mean_win").splitlines()]
    assert r"Q rate & Seeds & Q mean win (\%) & 95\% interval & Difference & p \\" in lines
    assert any(line.startswith("0.5 & 3 & 90.83 & [88.25, 93.42] & $-$0.17 & 0.8") for line in lines)


def test_a_table_that_went_through_a_spreadsheet(path):
    clean, table = compare(path), pd.read_csv(path).rename(columns={"run": "Run", "seed": "SEED"})
    table["params.q.rate"] = table["params.q.rate"].str.replace(".", ",")
    text = (
        table.assign(Remarks="checked")
        .to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
        .replace("True", "TRUE")
    )
    path.write_text(f"My study;;\r\n\r\n{text};;;\r\n", encoding="utf-8-sig", newline="")
    assert compare(path) == clean


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rates", "-m", "win"], "--metric win: these runs have q.mean_win, "),
        (["rates", "--against", "4"], "a row's number from 1 to 3"),
        (["rates", "--plot", "a.docx"], "should end in .png"),
        (["rates", "--plot", "a.png", "--curve", "loss"], "--curve loss: these runs have first, mean"),
        (["ratez"], "ratez: no such file"),
    ],
)
def test_bad_arguments_are_named(path, arguments, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "names the columns run and seed"),
        ("run,seed,win\na,0,high\nb,1,1\n", "line 2: win = 'high': should be a plain number"),
        ("run,seed,win\na,0,1\nTotal,,1\n", "line 3: looks like a summary"),
        ("run,seed,win\na,0,0,5\n", "line 2: has 4 cells, where the header has 3"),
        ("run,seed,win\na,0,1\na,0,2\n", "the run a occurs twice"),
    ],
)
def test_bad_tables_are_named(path, text, message):
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        compare(path)
