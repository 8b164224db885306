"""What `make review` makes of a difference, and what a terminal shows of a rebuild."""

import time

from tests.support import ROOT
from tictac.core.progress import report_progress
from tictac.project.params_file import flatten, parse
from workflow.review import Version, metrics_section
from workflow.stage_display import progress_bar

BEATABLE = "generalist_plays.3x3x3.second.beatable"


def test_a_difference_is_set_against_the_known_spread_and_the_processors_are_named(monkeypatch):
    monkeypatch.chdir(ROOT)
    settings = flatten(parse(ROOT / "tests/release_2/params.yaml"))
    figures = {
        "generalist.accuracy": (0.996, 0.997),
        BEATABLE: (True, False),
        "qlearn.mean_win": (0.955, 0.9),
        "mine": (1, 2),
    }
    before, after = (
        Version(settings, {key: pair[index] for key, pair in figures.items()}, {"rl_dqn": name}, {})
        for index, name in enumerate(("Intel", "AMD"))
    )
    text = "\n".join(metrics_section(before, after))
    assert "| 0.996 | 0.997 | +0.001; within the spread of 5 seeds |" in text
    assert "| yes | no | changed; within the spread of 5 seeds |" in text
    assert "| -0.055; beyond the spread of 10 seeds |" in text and "| +1; its spread over seeds has not" in text
    assert "The processors differ" in text and "| rl_dqn | Intel | AMD |" in text
    assert "processors differ" not in "".join(metrics_section(before, after._replace(processors=before.processors)))


def test_a_terminal_gets_a_bar_with_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("tqdm.std._screen_shape_wrapper", lambda: lambda _: (120, 40))
    shown, deadline = "", time.monotonic() + 60
    with progress_bar("train_cnn") as environment:
        monkeypatch.setenv(*environment.popitem())
        for step in range(1, 10_000):
            report_progress(step / 10_000, "cnn, epoch 6 of 28")
            time.sleep(0.05)
            if " left, cnn, epoch 6 of 28" in (shown := shown + capsys.readouterr().err) or time.monotonic() > deadline:
                break
    assert "train_cnn" in shown and " left, cnn, epoch 6 of 28" in shown
