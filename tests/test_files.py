"""Files that are damaged, forbidden or opened in a spreadsheet."""

import json
import os
import shutil
import stat
import sys

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from tests.support import ROOT, run
from tictac import api
from tictac.core.csv_tables import read_csv, write_csv
from tictac.core.paths import SHIPPED
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.dataset.split_file import read_parts

AGENTS = ("qlearn", "td", "unbeatable", "vision")


def without_checksum(name, path):
    """The shipped agent as the first release wrote its files."""
    with safe_open(SHIPPED / f"{name}.safetensors", "numpy") as file:
        header = json.loads(file.metadata()["tictac"])
    header.pop("checksum")
    save_file(load_file(SHIPPED / f"{name}.safetensors"), path, {"tictac": json.dumps(header)})
    return path


def overwrite_the_arrays(path, byte):
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    path.write_bytes(content[:start] + byte * (len(content) - start))


@pytest.mark.parametrize("name", AGENTS)
def test_a_file_without_a_checksum_still_opens(name, tmp_path):
    old = api.load_player(without_checksum(name, tmp_path / "old.safetensors"))
    assert old("X...O...X", "O") == api.load_player(name)("X...O...X", "O")


@pytest.mark.parametrize("byte", [b"\x00", b"\xff"], ids=["zeros", "NaN"])
@pytest.mark.parametrize("has_checksum", [True, False])
@pytest.mark.parametrize("name", AGENTS)
def test_a_wiped_file_of_the_right_length_is_refused(name, has_checksum, byte, tmp_path):
    path = tmp_path / "agent.safetensors"
    shutil.copy(SHIPPED / f"{name}.safetensors", path) if has_checksum else without_checksum(name, path)
    overwrite_the_arrays(path, byte)
    with pytest.raises(api.InputError, match="agent.safetensors: damaged"):
        api.load_player(path)


@pytest.mark.parametrize(("old", "new"), [(b"\x07", b"\x06"), (b"0.25", b"0.75")], ids=["array", "header"])
def test_one_changed_byte_fails_the_checksum(tmp_path, old, new):
    write_arrays(path := tmp_path / "file", "kind", {"a": np.array([7], np.uint8), "b": np.array(2.0)}, default=0.25)
    assert read_arrays(path, "kind")[0] == {"a": 7, "b": 2}
    path.write_bytes(new.join(path.read_bytes().rsplit(old, 1)))
    with pytest.raises(api.InputError, match="fails its checksum"):
        read_arrays(path, "kind")


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o002, 0o664)])
def test_saved_files_follow_the_umask(tmp_path, umask, mode):
    before = os.umask(umask)
    try:
        write_arrays(tmp_path / "file", "kind", {})
    finally:
        os.umask(before)
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == mode and len(list(tmp_path.iterdir())) == 1


FORBIDDEN = """
from pathlib import Path
from tictac import api
from tictac.app.commands.judge import judge_inputs
from tictac.dataset.glyphs import glyph_files
for attempt in (
    lambda: api.load_player("secret.safetensors"),
    lambda: api.load_player("secret.csv"),
    lambda: api.load_player("locked/agent.safetensors"),
    lambda: glyph_files(Path("locked")),
):
    try:
        attempt()
    except api.InputError as error:
        print(error)
judge_inputs(["locked", "locked/photo.jpg"], first="X", as_json=False, save_to=None, labels=None)
"""


def test_permission_denied_is_called_that(tmp_path):
    for name in ("secret.safetensors", "secret.csv"):
        (tmp_path / name).touch(mode=0)
    (tmp_path / "locked").mkdir(mode=0)
    # Root may read anything, unless it gives that up.
    as_a_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = run(*as_a_user, sys.executable, "-c", FORBIDDEN, cwd=tmp_path)
    (tmp_path / "locked").chmod(0o700)
    lines = (done.stdout + done.stderr).splitlines()
    assert len(lines) == 6 and all(line.endswith(": Permission denied") for line in lines), lines


def test_names_stay_text_in_a_spreadsheet_and_come_back_as_they_were(tmp_path):
    table = pd.DataFrame({"name": ["=1+1", "+a", "-b", "@c", "'=d", "'e", "NA", "null"], "value": -1.5})
    write_csv(path := tmp_path / "table.csv", table)
    assert path.read_text().splitlines()[1:4] == ["'=1+1,-1.5", "'+a,-1.5", "'-b,-1.5"]
    assert read_csv(path).to_dict() == table.to_dict()


SPLIT = "image,board,part\n0,X,train\n1,O,test\n2,.,validation\n3,X,train\n"


@pytest.mark.parametrize("length", range(0, len(SPLIT), 3))
def test_a_split_that_is_cut_short_is_refused(tmp_path, length):
    (path := tmp_path / "split.csv").write_text(SPLIT)
    assert read_parts(path, 4).tolist() == ["train", "test", "validation", "train"]
    path.write_text(SPLIT[:length])
    with pytest.raises(api.InputError, match="split.csv: .*dvc repro makes it again"):
        read_parts(path, 4)


@pytest.mark.parametrize("path", sorted((ROOT / "tests/release_1").glob("*.safetensors")), ids=lambda path: path.stem)
def test_the_first_releases_files_open(path):
    assert api.rate(path).first.win > 0.9
