"""No command loses a file: not on a full disk, not by a slip in a name, and not when nobody reads its output."""

import os
import resource
import signal
import subprocess
import threading
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

from tests.support import ENV, ROOT, tictac
from tictac.app.cli import app
from tictac.core.csv_tables import write_csv
from tictac.core.errors import InputError
from tictac.core.tensor_file import write_arrays
from tictac.core.text_files import read_text
from tictac.core.whole_files import write_text
from tictac.project.upgrade import upgrade_file

OLD = (ROOT / "tests/release_1/params.yaml").read_bytes()


@contextmanager
def a_full_disk():
    """Writing past the first hundred bytes of any file fails."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    "write",
    [
        upgrade_file,
        lambda path: write_csv(path, pd.DataFrame({"a": range(999)})),
        lambda path: write_arrays(path, "test", {"a": np.arange(999)}),
    ],
    ids=["settings", "table", "arrays"],
)
def test_a_full_disk_leaves_the_earlier_file_and_nothing_else(tmp_path, write):
    (path := tmp_path / "file").write_bytes(OLD)
    with pytest.raises(OSError, match="File too large") as caught, a_full_disk():
        write(path)
    assert caught.value.filename == str(path) and path.read_bytes() == OLD and list(tmp_path.iterdir()) == [path]


def test_a_link_stays_a_link_and_a_file_keeps_its_mode(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    write_text(link, "new")
    assert link.is_symlink() and real.read_text() == "new" and real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "command",
    [
        ["sweep", "-S", "seed=1", "--runs"],
        ["sweep", "-S", "seed=1", "--csv"],
        ["compare", str(ROOT / "metrics/studies/qlearn-seeds.csv"), "--plot"],
        ["tournament", "td", "random", "--csv"],
    ],
)
def test_no_option_replaces_a_file_of_another_kind(tmp_path, command):
    Image.new("L", (9, 9)).save(photo := tmp_path / "photo.png")
    before = photo.read_bytes()
    with pytest.raises(InputError, match="holds something else"):
        CliRunner().invoke(app, [*command, str(photo)], catch_exceptions=False)
    assert photo.read_bytes() == before


def test_a_typo_in_a_name_leaves_the_grades(tmp_path):
    tictac("rate", "td", "random", "--csv", grades := tmp_path / "grades.csv")
    before = grades.read_bytes()
    done = tictac("rate", "submisions/*.py", "--csv", grades, check=False)
    assert done.returncode == 1 and "is left as it is" in done.stderr and grades.read_bytes() == before


@pytest.mark.parametrize("command", [["rate", "--json"], ["tournament"]])
def test_the_table_is_written_though_nobody_reads_the_output(tmp_path, command):
    reading, writing = os.pipe()
    os.close(reading)
    env = ENV | {"PYTHONUNBUFFERED": "1"}
    done = subprocess.run(["tictac", *command, "td", "random", "--csv", tmp_path / "t.csv"], stdout=writing, env=env)
    os.close(writing)
    assert done.returncode == 0 and len(pd.read_csv(tmp_path / "t.csv")) == 2


def test_a_name_that_the_console_cannot_encode(tmp_path, monkeypatch):
    (tmp_path / "Łukasz.py").write_text("def move(board, side): return board.index('.')")
    monkeypatch.setitem(ENV, "PYTHONIOENCODING", "cp1252")
    assert "\\u0141ukasz.py" in tictac("rate", "Łukasz.py", "--csv", "t.csv", cwd=tmp_path).stdout
    assert pd.read_csv(tmp_path / "t.csv")["agent"].tolist() == ["Łukasz.py"]


def test_the_limit_on_a_table_holds_for_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(b"0" * (20 * 10**6 + 1),), daemon=True).start()
    with pytest.raises(InputError, match="limit of 20 MB"):
        read_text(pipe)
