"""One small rebuild by the real dvc, with no network, which all the tests of this folder share."""

import shutil

import pytest

from tests.pipeline.clones import (
    EVERYTHING,
    TODAY_BUT_SMALL,
    borrowed,
    commit,
    make_clone,
    stages_run,
)
from tests.support import on_the_path, run


@pytest.fixture(scope="package")
def built(tmp_path_factory, warm_path):
    clone = make_clone(tmp_path_factory.mktemp("built"), *TODAY_BUT_SMALL, settings="params.yaml")
    # The committed lock and metrics are there, as in any fresh clone.
    with on_the_path(warm_path):
        done = run("python", "-m", "workflow.repro", cwd=clone)
    assert stages_run(done) == EVERYTHING
    assert "cnn, epoch 2 of 2 (all layers" in done.stdout and "plain, fold 2 of 2, epoch 1 of 1" in done.stdout
    commit(clone)
    yield clone
    shutil.rmtree(clone)


@pytest.fixture(autouse=True)
def warm(warm_python):
    pass


@pytest.fixture
def clone(built):
    with borrowed(built):
        yield built
