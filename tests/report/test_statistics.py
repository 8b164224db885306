import numpy as np
import pandas as pd
import pytest

from tictac.core.intervals import wilson_interval
from tictac.core.study import Study
from tictac.game.symmetry import symmetry_classes
from tictac.report.accuracy import scores, scores_with_interval
from tictac.report.comparison import configurations
from tictac.report.comparison_table import summary
from tictac.report.markdown import table
from tictac.report.mistakes import by_cause, by_kind
from tictac.report.statistics import cluster_interval


def test_known_intervals_and_scores():
    assert wilson_interval(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    result = scores(np.array([0, 0, 0, 1]), np.array([0, 0, 0, 2]))
    assert (result["accuracy"], result["balanced_accuracy"]) == (0.75, 0.5)


def test_copies_within_a_class_do_not_narrow_the_interval():
    hits, classes = np.arange(400) % 5 > 0, np.arange(400)
    assert cluster_interval(hits, classes) == pytest.approx((0.76, 0.84), abs=0.01)
    assert cluster_interval(hits.repeat(8), classes.repeat(8)) == cluster_interval(hits, classes)


def test_further_images_of_the_same_test_positions_do_not_narrow_the_interval():
    once = pd.DataFrame({"label": 0, "predicted": (np.arange(100) < 10).astype(int), "symmetry_class": range(100)})
    assert scores_with_interval(pd.concat([once] * 3)) == pytest.approx(scores_with_interval(once))


def test_classes_that_all_score_alike_still_leave_doubt():
    assert cluster_interval(np.ones(24), np.arange(24) // 8) == pytest.approx((0.025 ** (1 / 3), 1), abs=1e-4)
    low, high = cluster_interval(np.array([True, False]), np.array([7, 7]))
    assert low < 0.5 < high


def test_one_more_mistake_never_raises_the_lower_bound():
    classes = np.arange(765).repeat(8)
    lows = [cluster_interval(np.arange(len(classes)) >= wrong, classes)[0] for wrong in range(20)]
    assert lows == sorted(lows, reverse=True)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("truth", [0.6, 0.97, 0.9955, 0.999])
def test_the_interval_covers_the_truth(positions, truth, together):
    classes = np.unique(symmetry_classes(positions.shape, positions.boards()), return_inverse=True)[1]
    rng, covered = np.random.default_rng(0), []
    for _ in range(300):
        hits = rng.random(765)[classes] < truth if together else rng.random(len(classes)) < truth
        low, high = cluster_interval(hits, classes)
        covered.append(low <= truth <= high)
    assert np.mean(covered) >= 0.93  # 95%, less what 300 tries can vary by


def test_mistakes_are_told_apart():
    columns = ["label", "predicted", "label_if_passed", "board_read", "kind"]
    rows = [(2, 2, 1, "a", "quiet"), (2, 1, 1, "a", "quiet"), (2, 1, 1, "b", "quiet"), (2, 0, 2, "b", "finished")]
    predictions = pd.DataFrame(rows, columns=columns).assign(model="m", board="a", symmetry_class=range(4))
    causes = by_cause(predictions).iloc[0]
    assert causes[["mistakes", "misread", "misjudged", "wrong_turn", "wrong_turn_read_right"]].tolist() == [
        3,
        2,
        1,
        2,
        1,
    ]
    wrong = by_kind(predictions).set_index("kind")["wrong"]
    assert wrong[["quiet", "finished", "the turn decides", "fork available"]].tolist() == [2, 1, 2, 0]


def test_a_sweep_is_averaged_over_seeds_only():
    runs = pd.DataFrame({"run": list("abcd"), "seed": [1, 2, 3, 1], "params.a": list("1112"), "score": [1, 2, 3, 5]})
    rows = configurations({"sweep": Study(runs.assign(none=None), pd.DataFrame())})
    first, second = summary(rows, ["score", "none"]).to_numpy().tolist()
    assert first == pytest.approx(["a=1", "score", 3, 2, 0, 4.4841], abs=1e-4)
    assert second[:4] == ["a=2", "score", 1, 5] and np.isnan(second[4])


def test_users_text_stays_text_in_a_table():
    assert table(["name"], [["a|b\n<i>"]]).splitlines()[-1] == r"| a\|b \<i\> |"
    row = table(["name"], [["__init__ ~~x~~ &lt; mean_win \x1b"]]).splitlines()[-1]
    assert row == r"| \_\_init\_\_ \~\~x\~\~ \&lt; mean_win \\x1b |"
