"""dvc.yaml against what the code really uses, and the traps of DVC that a file can be checked for."""

import ast
import importlib.metadata
import itertools
from pkgutil import resolve_name

import pandas as pd
import pytest
import yaml
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import OmegaConf
from packaging.utils import canonicalize_name

from stages.support.sections import SECTIONS
from tests.support import PARAMS, ROOT
from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.project.fingerprints import fingerprint, stage_scripts
from tictac.project.imports import ImportGraph
from tictac.project.params_file import parse, value_at
from tictac.project.upgrade import upgraded
from tictac.sweep.plan import points_of
from workflow.experiment import arguments_in, parsed, parts_of

STAGES, RELEASE = (yaml.safe_load((ROOT / name).read_text())["stages"] for name in ("dvc.yaml", "release/dvc.yaml"))
STAGES = {name: stage.get("do", stage) for name, stage in STAGES.items()}
IMPORTS = ImportGraph(ROOT)
STARTS = [parse(upgraded((ROOT / name).read_text("utf-8"))) for name in ("params.yaml", "tests/release_1/params.yaml")]
MAY_IMPORT = {
    **{name: set() for name in ("core", "game", "training")},
    **{name: {"game"} for name in ("solver", "graph", "report")},
    "dataset": {"game", "solver", "photo"},
    **{name: {"game", "training"} for name in ("vision", "photo")},
    "generalist": {"game", "solver", "graph", "training", "vision"},
    "project": {"game", "dataset", "vision"},
    "sweep": {"project"},
    "agents": {"game", "solver", "dataset", "graph", "training", "vision", "generalist", "project"},
    "learners": {"game", "agents", "graph", "training"},
    "matches": {"game", "solver", "agents"},
    "examiner": {"game", "solver", "agents", "matches"},
    "envs": {"game", "dataset", "agents"},
}


def nodes(path):
    return ast.walk(ast.parse(path.read_text()))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def code_of(name):
    return IMPORTS.imported_by(ROOT / "stages" / f"{name}.py")[0]


def outputs(stage, *fields):
    """Each path, and whether it is cached."""
    entries = [entry for field in fields for entry in stage.get(field, [])]
    return {(entry if isinstance(entry, str) else next(iter(entry))): isinstance(entry, str) for entry in entries}


@pytest.mark.parametrize("name", sorted({*STAGES, *RELEASE} - {"fingerprint"}))
def test_a_stage_depends_on_its_fingerprint_and_that_on_all_its_code(name):
    stage = (STAGES | RELEASE)[name]
    assert stage["desc"] and stage["cmd"] == f"python -m stages.{name}"
    assert {"data/fingerprints", f"data/fingerprints/{name}"} & {dep.partition("@")[0] for dep in stage["deps"]}


def test_every_library_that_a_stage_imports_has_its_pin_in_the_fingerprint():
    distributions = importlib.metadata.packages_distributions()
    for script in stage_scripts(ROOT).values():
        pinned = {canonicalize_name(line.partition("==")[0]) for line in fingerprint(script, IMPORTS).splitlines()}
        for library in IMPORTS.imported_by(script)[1]:
            assert pinned & set(map(canonicalize_name, distributions[library])), library


@pytest.mark.parametrize("name", sorted(set(STAGES) - {"fingerprint", "check"}))  # which depend on the whole file
def test_declared_params_are_what_the_stage_reads(name):
    calls = [node for path in code_of(name) for node in nodes(path) if isinstance(node, ast.Call)]
    keys = {ast.unparse(call.args[0]) for call in calls if ast.unparse(call.func) == "params.read"}
    assert set(STAGES[name].get("params", [])) == {
        key.lstrip("f").strip("'").replace("{name}", "${key}") for key in keys
    }


def test_every_section_is_checked_before_a_network_trains():
    declared = {key for stage in STAGES.values() for key in stage.get("params", [])}
    assert {key.partition(".")[0] for key in declared} <= set(SECTIONS)
    training = [name for name in STAGES if ROOT / "src/tictac/training/run.py" in code_of(name) and name != "check"]
    assert len(training) >= 7 and all("data/checked.txt" in STAGES[name]["deps"] for name in training)


@pytest.mark.parametrize("name", sorted(set(STAGES) - {"fingerprint"}))  # which has to run in every new copy
def test_outputs_are_rebuilt_and_spare_the_package(name):
    outs = outputs(STAGES[name], "outs")
    assert any(outs.values()), "a fresh clone would skip this stage"
    assert all(outs.values()) or name in ("evaluate", "rl_td_sweep", "rate_players", "report"), "no run cache"
    assert {path.split("/")[0] for path in outputs(STAGES[name], "outs", "metrics", "plots")} <= {
        "data",
        "models",
        "metrics",
    }


def test_every_shipped_file_is_a_stage_output():
    shipped = {path.relative_to(ROOT).as_posix() for path in (ROOT / "src/tictac/shipped").glob("[!.]*")}
    assert shipped == {path for stage in RELEASE.values() for path in outputs(stage, "outs") if path.startswith("src")}
    assert all((ROOT / path).stat().st_size < 3e6 for path in shipped)


def keys(settings):
    return set(pd.json_normalize(settings).columns)


@pytest.mark.parametrize("name", ["params.yaml", "release/params.yaml"])
def test_no_parameter_has_a_name_that_the_run_cache_ignores(name):
    assert not {"size", "nfiles"} & {
        part for key in keys(yaml.safe_load((ROOT / name).read_text())) for part in key.split(".")
    }


def test_the_small_settings_have_the_first_releases_keys_and_none_has_gone():
    released, today = (
        keys(yaml.safe_load((ROOT / name / "params.yaml").read_text())) for name in ("tests/release_1", "")
    )
    assert keys(yaml.safe_load((ROOT / "tests/small_params.yaml").read_text())) == released
    assert released - today == {"score_test"}
    assert keys(PARAMS) == today


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_data_flows_one_way(package):
    paths = list((ROOT / "src/tictac" / package).rglob("*.py"))
    used = {module for path in paths for module in imports(path)}
    assert {module.split(".")[1] for module in used if module.startswith("tictac.")} <= {
        package,
        "core",
        *MAY_IMPORT[package],
    }
    assert not any(module.startswith(("stages", "workflow")) for module in used)
    assert package in ("project", "sweep") or not any(module.startswith("dvc") for module in used)
    for tree in (ast.parse(path.read_text()) for path in paths if path.name == "__init__.py"):
        assert ast.get_docstring(tree) and (len(tree.body) == 1 or package == "envs")  # which has to register


@pytest.mark.parametrize(
    "path", [p for p in sorted((ROOT / "experiments").glob("[!.]*")) if p.is_file()], ids=lambda p: p.name
)
def test_every_experiment_names_real_stages_and_valid_settings(path, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    grids = [parsed(words)[1] for words in parts_of(arguments_in(path))]
    monkeypatch.chdir(tmp_path)
    assert {target.partition("@")[0] for grid in grids for target in grid.targets} <= set(STAGES)
    unseeded = [[each for each in grid.overrides if not each.startswith("seed=")] for grid in grids]
    points = [point for overrides in unseeded for point in points_of(overrides)]
    for point, start in itertools.product(points, STARTS):
        settings = OmegaConf.create(start, flags={"struct": True})  # as DVC does, but without a file
        ConfigLoaderImpl._apply_overrides_to_config(OverridesParser.create().parse_overrides(point), settings)
        settings = OmegaConf.to_container(settings)
        assert set(settings) <= set(SECTIONS)
        for key, kind in SECTIONS.items():
            validate(key, value_at(settings, key), resolve_name(kind))  # which raises for a bad value


def test_a_bad_experiment_would_fail_that_test(tmp_path, monkeypatch):
    (path := tmp_path / "bad").write_text("-S label.method=nonsense")
    with pytest.raises(InputError, match="label.method"):
        test_every_experiment_names_real_stages_and_valid_settings(path, tmp_path, monkeypatch)


def test_a_file_of_arguments_as_people_write_it(tmp_path):
    (path := tmp_path / "mine.grid").write_text("-S seed=0,1 \\\r\n  -S qlearn.start_from=C:\\Users\\me\\q.csv \\\n")
    assert arguments_in(path) == ["-S", "seed=0,1", "-S", "qlearn.start_from=C:/Users/me/q.csv"]
    with pytest.raises(InputError, match="-S seed is given twice"):
        points_of(["seed=0,1", "label.margin=1", "+seed=2"])
    path.write_text("-S 'heatmap.tiles=[0,5, 0,5]'")
    with pytest.raises(InputError, match="decimal marks"):
        arguments_in(path)


def test_a_recipe_is_shared_and_a_files_own_setting_wins(monkeypatch):
    monkeypatch.chdir(ROOT)
    words = arguments_in(ROOT / "experiments/authors-code")
    assert [word for word in words if "best_by" in word] == ["cnn.best_by=loss"] and "cnn.batch=32" in words
