"""numba's cache, on the first run and where nothing can be written."""

import subprocess
import sys

from tests.support import ENV

PROGRAM = """
from tictac.core.compiled import compiled

def twice(number):
    return 2 * number

twice.__module__ = "tictac.core.compiled"  # as if it were ours
print(compiled()(twice)(21))
"""


def run_it(*arguments):
    return subprocess.run([sys.executable, *arguments], env=ENV, capture_output=True, text=True, check=True)


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    assert "compiling" in run_it(tmp_path / "program.py").stderr
    assert run_it(tmp_path / "program.py").stderr == ""


def test_it_works_without_a_place_for_the_cache():
    assert run_it("-c", PROGRAM).stdout == "42\n"  # numba has none for code that is in no file
