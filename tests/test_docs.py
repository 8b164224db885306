"""The figures in the README and the manual against the files that they come from."""

import re
import shutil

import pytest

from tests.support import ROOT, run
from workflow.docs import pages, refreshed
from workflow.passages import PASSAGES


def test_every_generated_passage_agrees_with_its_source(monkeypatch):
    if run("git", "status", "--porcelain", "dvc.lock", cwd=ROOT).stdout:
        pytest.skip("metrics/ is from a run that is not committed; another processor gives other figures")
    monkeypatch.chdir(ROOT)
    texts = [path.read_text("utf-8") for path in pages()]
    assert texts == [refreshed(text) for text in texts], "run make docs"
    assert set(re.findall(r"<!-- begin (\w+) -->", "".join(texts))) == set(PASSAGES)


def test_the_readme_has_no_percentage_outside_them():
    assert "%" not in re.sub(r"<!-- begin.*?<!-- end -->", "", (ROOT / "README.md").read_text("utf-8"), flags=re.DOTALL)


def test_a_changed_result_changes_the_readme(tmp_path, monkeypatch):
    for folder in ("metrics", "assets/published"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "metrics/unseen.json").write_text('{"unseen": {"accuracy": 0.1234, "low": 0.1, "high": 0.2}}')
    monkeypatch.chdir(tmp_path)
    assert "12.34% (10.0 to 20.0)" in refreshed((ROOT / "README.md").read_text("utf-8"))
