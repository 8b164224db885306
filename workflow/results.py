"""Exchanging the settings and results in the working tree, for `make apply` and `make restore`."""

from contextlib import suppress

from tictac.core.errors import InputError
from tictac.core.whole_files import write_bytes
from tictac.project.git import Changes, Repository
from tictac.project.params_file import PARAMS
from tictac.project.pipeline import is_result, read_pipeline
from workflow.dvc_command import opened_repo


def uncommitted_results(repository: Repository) -> list[str]:
    """The settings, and the files that the pipeline writes, where they differ from the last commit."""
    with repository.copy_of("HEAD") as committed:
        pipelines = [read_pipeline(committed)]
    with suppress(InputError):  # settings that cannot be read are a good reason to go back
        pipelines.append(read_pipeline(repository.root))
    differing = [*repository.differing("HEAD"), *repository.untracked()]
    return [path for path in differing if path == str(PARAMS) or any(is_result(path, each) for each in pipelines)]


def keep_results(repository: Repository, name: str) -> str | None:
    """The experiment that holds the uncommitted settings and results. One is made if there is none yet."""
    paths = uncommitted_results(repository)
    if not paths:
        return None
    commit, contents = repository.text("rev-parse", "HEAD"), repository.contents(paths)
    for experiment in (each for each in reversed(repository.experiments()) if each.commit == commit):
        if all(repository.read(experiment.revision, path) == data for path, data in contents.items()):
            return experiment.name
    tree = repository.tree_with(commit, contents)
    return repository.save_experiment(repository.free_name(name), commit, tree, "Uncommitted settings and results").name


def put_in_place(repository: Repository, changes: Changes) -> None:
    """And then the data and models that the new lock names, as far as the cache has them."""
    for path, data in changes.items():
        if data is None:
            (repository.root / path).unlink(missing_ok=True)
        else:
            write_bytes(repository.root / path, data)
    with opened_repo() as repo:
        repo.checkout(allow_missing=True)
