"""dvc.yaml against what the code really uses, and the traps of DVC that a file can be checked for."""

import ast
import shlex

import pandas as pd
import pytest
import yaml
from dvc.utils.hydra import apply_overrides, get_hydra_sweeps

from stages import params
from stages.evaluate_unseen import UnseenSettings
from stages.rl_selfplay import SelfPlaySettings
from tests.support import PARAMS, ROOT
from tictac.dataset.images import RenderSettings
from tictac.dataset.render import Heatmap
from tictac.dataset.splits import SplitSettings
from tictac.game.board import Shape
from tictac.vision.recipe import FineTuning

STAGES, RELEASE = (yaml.safe_load((ROOT / name).read_text())["stages"] for name in ("dvc.yaml", "release/dvc.yaml"))
MAY_IMPORT = {
    "core": set(),
    "game": set(),
    **{name: {"game"} for name in ("dataset", "vision", "agents", "report")},
    "photo": {"game", "vision"},
    "players": {"game", "dataset", "vision", "agents"},
}


def nodes(path):
    return ast.walk(ast.parse(path.read_text()))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def code_of(stage):
    found, waiting = set(), ["stages.__init__", stage["cmd"].removeprefix("python -m ")]
    while waiting:
        module = waiting.pop()
        name = ("src/" if module.startswith("tictac") else "") + module.replace(".", "/") + ".py"
        if name not in found and (ROOT / name).exists():
            found.add(name)
            waiting += imports(ROOT / name)
    return found


def outputs(stage, *fields):
    """Each path, and whether it is cached."""
    entries = [entry for field in fields for entry in stage.get(field, [])]
    return {(entry if isinstance(entry, str) else next(iter(entry))): isinstance(entry, str) for entry in entries}


@pytest.mark.parametrize("name", STAGES | RELEASE)
def test_declared_code_is_what_the_stage_imports(name):
    stage = (STAGES | RELEASE)[name]
    assert stage["cmd"] == f"python -m stages.{name}"
    assert {path for path in stage["deps"] if path.endswith(".py")} == code_of(stage)


@pytest.mark.parametrize("name", STAGES)
def test_declared_params_are_what_the_stage_reads(name):
    calls = [node for path in code_of(STAGES[name]) for node in nodes(ROOT / path) if isinstance(node, ast.Call)]
    read = {call.args[0].value for call in calls if ast.unparse(call.func) == "params.read"}
    assert set(STAGES[name].get("params", [])) == read


@pytest.mark.parametrize("name", STAGES)
def test_outputs_suit_the_run_cache_and_spare_the_package(name):
    outs = outputs(STAGES[name], "outs")
    assert any(outs.values()), "a fresh clone would skip this stage"
    assert all(outs.values()) or name == "report", "cache: false under outs turns the run cache off"
    assert {path.split("/")[0] for path in outputs(STAGES[name], "outs", "metrics", "plots")} <= {
        "data",
        "models",
        "metrics",
    }


def test_every_shipped_file_is_a_stage_output():
    shipped = {path.relative_to(ROOT).as_posix() for path in (ROOT / "src/tictac/shipped").glob("[!.]*")}
    assert shipped == {path for stage in RELEASE.values() for path in outputs(stage, "outs")}
    assert all((ROOT / path).stat().st_size < 3e6 for path in shipped)


def keys(settings):
    return set(pd.json_normalize(settings).columns)


@pytest.mark.parametrize("name", ["params.yaml", "release/params.yaml"])
def test_no_parameter_has_a_name_that_the_run_cache_ignores(name):
    assert not {"size", "nfiles"} & {
        part for key in keys(yaml.safe_load((ROOT / name).read_text())) for part in key.split(".")
    }


def test_the_small_settings_have_the_real_keys():
    assert keys(PARAMS) == keys(yaml.safe_load((ROOT / "params.yaml").read_text()))


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_data_flows_one_way(package):
    paths = list((ROOT / "src/tictac" / package).rglob("*.py"))
    used = {module for path in paths for module in imports(path)}
    assert {module.split(".")[1] for module in used if module.startswith("tictac.")} <= {
        package,
        "core",
        *MAY_IMPORT[package],
    }
    assert not any(module.startswith(("dvc", "stages")) for module in used)
    assert not any(path.read_text() for path in paths if path.name == "__init__.py")


@pytest.mark.parametrize(
    "path", [p for p in sorted((ROOT / "experiments").glob("[!.]*")) if p.suffix != ".sh"], ids=lambda p: p.name
)
def test_every_experiment_names_real_stages_and_valid_settings(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [word for word in shlex.split(path.read_text(), comments=True) if word != "-S"]
    assert {word for word in words if "=" not in word} <= set(STAGES)
    points = get_hydra_sweeps({"": [word for word in words if "=" in word]})
    assert len(points) == 1 or path.suffix == ".grid"
    sections = {"board": Shape, "heatmap": Heatmap, "render": RenderSettings, "split": SplitSettings}
    sections |= {
        "unseen": UnseenSettings,
        "selfplay": SelfPlaySettings,
        **dict.fromkeys(("cnn", "resnet", "effnet"), FineTuning),
    }
    for point in points:
        (tmp_path / "params.yaml").write_text((ROOT / "tests/small_params.yaml").read_text())
        apply_overrides("params.yaml", point[""])
        assert all(params.read(key, kind) for key, kind in sections.items())
