import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # test processes run side by side

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from tests.support import PARAMS, POINTS, ROOT, on_the_path  # noqa: E402
from tests.warm_commands import warm_commands  # noqa: E402
from tictac.dataset.glyphs import load_glyphs  # noqa: E402
from tictac.dataset.images import RenderSettings, draw_data_set  # noqa: E402
from tictac.dataset.labels import LabelSettings, PositionSettings, label_positions  # noqa: E402
from tictac.dataset.render import Heatmap  # noqa: E402
from tictac.game.game import CLASSIC  # noqa: E402
from tictac.game.positions import enumerate_positions  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

COMPILING = ("test_large_games", "test_alphazero", "test_tables")  # numba's kernels, which the clones then copy
FIRST = (*COMPILING, "rebuilt", "test_wider_board", "test_sweep", "test_origins", "test_tutorial")


def group_of(item):
    """The tests of a group share fixtures, and so run in one process. A group is a file, or the folder rebuilt."""
    return "rebuilt" if item.path.parent.name == "rebuilt" else item.path.stem


@pytest.hookimpl(tryfirst=True)  # before xdist reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    # The slowest groups go early, so that no process is left alone with one at the end.
    items.sort(key=lambda item: FIRST.index(group_of(item)) if group_of(item) in FIRST else len(FIRST))


@pytest.fixture(scope="session")
def warm_path():
    with warm_commands() as folder:
        yield folder


@pytest.fixture(scope="module")
def warm_python(warm_path):
    """For a file's tests, `python`, `dvc` and `tictac` start with their libraries imported. Others start them cold."""
    with on_the_path(warm_path):
        yield


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path_factory, monkeypatch):
    """In the checkout, an agent's name would mean whatever its user has trained there."""
    monkeypatch.chdir(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="session")
def positions():
    return enumerate_positions(CLASSIC)


@pytest.fixture(scope="session")
def labels(positions):
    return label_positions(
        positions, LabelSettings(method="heuristic", **POINTS), PositionSettings(**PARAMS["positions"])
    )


@pytest.fixture(scope="session")
def glyphs():
    return load_glyphs(ROOT / "assets" / "glyphs", CLASSIC)


@pytest.fixture(scope="session")
def draw(labels, glyphs):
    def draw(**changes):
        usual = {"images_per_position": 3, "fresh_per_position": 1, "max_positions": 5478, "held_out_glyphs": 0}
        settings = RenderSettings(
            **{"noise": 0, "blur": 0, "glyphs": "", "ink": 1, "mark_corners": None} | usual | changes
        )
        heatmap = Heatmap(tiles=[0, 0.01, 0.14, 0.35, 0.35, 0.14, 0.01, 0], lines=[0, 0.1, 0.4, 0.4, 0.1, 0])
        return draw_data_set(labels, glyphs, heatmap, settings, seed=0)

    return draw


@pytest.fixture(scope="session")
def examples(draw):
    return draw().main
