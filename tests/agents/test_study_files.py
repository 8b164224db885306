import io

import numpy as np
import pandas as pd
import pytest

from tictac import api
from tictac.agents.loading import load_player
from tictac.agents.study_files import as_action_table, as_position_table, q_csv_lines, read_table, td_text_lines
from tictac.app.commands.export import export_agent

Q_CSV = '"[0, 0, 0, 0, 0, 0, 0, 0, 0]",0.5,0,0,0,0.5,0,0,0,-1e-05\n"[0, 2, 0, 1, 0, 1, 2, 0, 0]",0,9,0,0,0.25,0,0,0,0\n'
TD_TEXT = "222212222:0.75\n021222222:-0.5\n"


def separated(separator, decimal="."):
    lines = (line.split('",') for line in Q_CSV.splitlines())
    return "".join(
        f'{board}"{separator}{rest.replace(",", separator).replace(".", decimal)}\n' for board, rest in lines
    )


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "table").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table")

    return read


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        (Q_CSV, "\ufeff" + Q_CSV.replace("\n", "\r\n")),
        (Q_CSV, separated(";", ",")),
        (Q_CSV, separated("\t").replace('"', "")),
        (Q_CSV, Q_CSV.replace("0.25", '"0,25"')),
        (Q_CSV, "My table\nExported:,2026\n\nstate,0,1,2,3,4,5,6,7,8\n" + Q_CSV.replace("\n", ",,\n,,,\n")),
        (TD_TEXT, "\ufeffLevel 1\r\nEpisodes: 400000\r\n\r\n" + TD_TEXT.replace(".", ",").replace("\n", " \r\n")),
        (TD_TEXT, "position;value\n222212222;0,75\n21222222;-0,5\n;\n"),
    ],
)
def test_a_table_from_a_spreadsheet_or_an_editor_reads_the_same(read, clean, saved):
    np.testing.assert_equal(vars(read(saved)), vars(read(clean)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line starts with a board"),
        (Q_CSV.replace("0.25", "abc"), "line 2: 'abc' should be a number"),
        (Q_CSV.replace("0.25", "nan"), "line 2: 'nan'"),
        (Q_CSV.replace("[0, 0,", "[3, 0,"), "line 1: should start with nine cells"),
        (Q_CSV.replace("0.25", "0,25"), "line 2: should have nine values after the board, not 10"),
        (TD_TEXT + "222212222:0.1", "line 3: this board came before"),
        ("22221222:0.75\n" + TD_TEXT, "line 1: should be nine digits"),
    ],
)
def test_a_broken_table_is_refused_with_its_line(read, text, message):
    with pytest.raises(api.InputError, match=message):
        read(text)


def test_other_encodings_are_named(read):
    with pytest.raises(api.InputError, match="save it as UTF-8"):
        read(Q_CSV, "utf-16")


def test_what_the_tables_mean(read):
    agent = api.Agent(read(Q_CSV))
    assert agent(".........", "X") == [0]  # a tie goes to the lowest cell
    assert agent(".O.X.XO..", "X") == agent(".X.O.OX..", "O") == [4]  # a taken cell's value is ignored
    assert agent("X........", "O") == list(range(1, 9))  # a missing position means a random move
    assert api.Agent(read(TD_TEXT))(".........", "O") == [4]


@pytest.mark.parametrize(
    ("name", "convert", "lines"),
    [
        ("qlearn", as_action_table, q_csv_lines),
        *((name, as_position_table, td_text_lines) for name in ("td", "unbeatable")),
    ],
)
def test_an_exported_agent_rates_the_same(read, name, convert, lines):
    assert api.rate(api.Agent(read("\n".join(lines(convert(load_player(name))))))) == api.rate(name)


@pytest.mark.parametrize("header", [None, "infer"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_the_tutorials_table_saved_again_by_pandas(read, header, separator):
    text = Q_CSV.replace(",0,0,0,0.5,0,0,0,", ",0.0,0.0,0.1,0.5,0.0,-2.0,-1e-05,")
    again = pd.read_csv(io.StringIO(text), header=header).to_csv(sep=separator)
    twice = pd.read_csv(io.StringIO(again), sep=separator).to_csv(sep=separator)
    for saved in (again, twice):
        np.testing.assert_equal(vars(read(saved)), vars(read(text)))


def test_a_table_with_another_digit_for_empty_is_refused(read):
    text = "\n".join(list(td_text_lines(load_player("td")))[::20])
    swapped = "\n".join(line[:9].translate(str.maketrans("02", "20")) + line[9:] for line in text.splitlines())
    with pytest.raises(api.InputError, match="belong to no game; its empty cells seem to be 0"):
        read(swapped)


def test_an_export_that_would_be_another_agent_is_refused(capsys):
    with pytest.raises(api.InputError, match="would move otherwise in .* use --format q-csv"):
        export_agent("qlearn", as_q_csv=False, approximate=False, out=None)
    assert not capsys.readouterr().out
    export_agent("qlearn", as_q_csv=False, approximate=True, out=None)
    assert capsys.readouterr().out.count(":") > 1000
