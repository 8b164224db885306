"""The tutorial notebook, cell by cell."""

import matplotlib

from tests.support import ROOT
from tictac.agents.user_code.source import notebook_cells


def test_the_tutorial_finds_a_hole_mends_it_and_trains_a_network():
    matplotlib.use("agg")
    names = {}
    for cell in notebook_cells(ROOT / "examples/tutorial.ipynb"):
        exec(cell, names)
    assert names["rating"].beatable and names["mistake"].board in names["rating"]._repr_html_()
    assert names["mended"].beatable is False and names["mended"].method == "exact"
    _, dqn = names["curve"].points[-1]
    assert dqn.first.win > 0.95 and dqn.second.loss < 0.02
    labels = [line.get_label() for line in names["curve"].plot().axes[0].lines]
    assert sorted(labels) == ["the shipped dqn", "the shipped qlearn", "your DQN"]
