"""The README and the manual against the results and the code that they describe."""

import importlib
import inspect
import operator
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pandas as pd
import pytest

from tests.support import ROOT, run
from tictac import api
from tictac.core.study import FOLDER, Study
from tictac.project.pipeline import read_pipeline
from tictac.report.comparison import configurations
from workflow.docs import pages, refreshed
from workflow.pipeline_picture import GROUPS
from workflow.tables import TABLES
from workflow.tables.sources import one_run, study


@pytest.fixture(autouse=True)
def in_the_checkout(outside_the_checkout, monkeypatch):
    monkeypatch.chdir(ROOT)


def prose(page):
    text = re.sub(r"<!-- begin.*?<!-- end -->", "", Path(page).read_text("utf-8"), flags=re.DOTALL)
    return " ".join(text.split())


def copy_results(folder):
    for name in ("metrics", "assets/published", "release"):
        shutil.copytree(ROOT / name, folder / name)


def test_every_generated_table_agrees_with_its_source(tmp_path):
    texts = [path.read_text("utf-8") for path in pages()]
    assert set(re.findall(r"<!-- begin (\w+) -->", "".join(texts))) == set(TABLES)
    # After a rebuild of one's own, the manual still belongs to the results that git holds.
    copy_results(tmp_path)
    tracked = run("git", "ls-files", "metrics", cwd=ROOT).stdout
    run("git", "checkout-index", "--force", "--stdin", f"--prefix={tmp_path}/", cwd=ROOT, typed=tracked)
    with chdir(tmp_path):
        by_git = list(map(refreshed, texts))
    assert texts == by_git or texts == list(map(refreshed, texts)), "run make docs"


def test_a_changed_result_changes_the_readme(tmp_path):
    copy_results(tmp_path)
    (tmp_path / "metrics/qlearn.json").write_text('{"qlearn": {"mean_win": 0.1234}}')
    shutil.copy(ROOT / "README.md", tmp_path)
    run("git", "checkout-index", "--force", f"--prefix={tmp_path}/", "metrics/accuracy.json", cwd=ROOT)
    with chdir(tmp_path):
        assert "12.34%" in refreshed(Path("README.md").read_text("utf-8"))


def test_the_figures_that_stand_in_sentences():
    by_split = {"image": [], "symmetry": []}
    for runs in study("memory"):
        by_split[runs.settings["split.by"]] += runs.values("test_cnn.accuracy")
    findings = prose("docs/findings.md")
    assert f"scores {max(by_split['symmetry']):.2%}, and the worst by image {min(by_split['image']):.2%}" in findings
    assert f"scores {one_run('vit-small')['test_cnn.accuracy']:.2%} with the paper's split" in findings
    assert f"scores {one_run('effnet-m')['test_effnet.accuracy']:.2%} on the test images" in findings
    assert f"scores {one_run('own-example')['test_example.accuracy']:.2%} on" in prose("docs/extending.md")
    assert re.findall(r"[\d.]+%", prose("README.md")) == ["95%"]


def test_every_link_leads_somewhere():
    for page in [*pages(), Path("CHANGELOG.md"), Path("metrics/report.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            assert (target := page.parent / file if file else page).exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], page


def test_the_python_page_shows_true_signatures_and_names():
    page = Path("docs/api.md").read_text("utf-8")
    calls = re.findall(r"^\| `([\w.]+)(\(.*?\))` \|", page, re.MULTILINE)
    assert len(calls) == 10
    for name, shown in calls:
        signature = inspect.signature(operator.attrgetter(name)(api))
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
        assert str(inspect.Signature(bare)).replace("'", '"') == shown
    for module, names in re.findall(r"^\| `((?:stages|tictac)[\w.]+)` \| (.*)", page, re.MULTILINE):
        operator.attrgetter(*re.findall(r"`(.+?)`", names))(importlib.import_module(module))


def test_the_picture_of_the_pipeline_has_its_stages():
    drawn = {name for *_, rows in GROUPS.values() for row in rows for name in row.split(", ")}
    stages = {name.partition("@")[0] for name in read_pipeline(ROOT)}
    assert drawn == stages - {"fingerprint", "check"} | {"train_own", "test_own"}


def test_two_networks_in_one_table_are_each_pooled_over_their_seeds():
    thinker, cnn = (Study.load(FOLDER / f"{name}.csv") for name in ("narrowing", "narrowing-cnn"))
    both = thinker._replace(runs=pd.concat([thinker.runs, cnn.runs], ignore_index=True))
    assert [len(row.runs) for row in configurations({"both": both})] == [3] * 9 + [1] * 9
