"""Put an experiment's own changes into the working tree, and keep every other edit and every later commit.

`dvc exp apply` would replace all tracked files by the experiment's, and fails on outputs that nobody has built here.
"""

import sys
from pathlib import Path

from tictac.core.errors import InputError
from tictac.project.git import Experiment, Repository
from tictac.project.origin import Origins
from tictac.project.params_file import PARAMS
from tictac.project.pipeline import is_result, read_pipeline
from tictac.project.stale_results import empty, stale_results
from workflow.results import keep_results, put_in_place, uncommitted_results


def changes_of(repository: Repository, experiment: Experiment) -> dict[str, bytes | None]:
    with repository.copy_of(experiment.revision) as root:
        pipeline = read_pipeline(root)
    its_own = repository.differing(experiment.commit, experiment.revision)
    # The lock and the metrics belong together, so all of them are the experiment's, and no mixture.
    others = [*repository.differing(experiment.revision), *uncommitted_results(repository)]
    results = [path for path in (*its_own, *others) if is_result(path, pipeline)]
    changes = {path: repository.read(experiment.revision, path) for path in results}
    for path, ours in repository.contents(set(its_own) - set(results)).items():
        base, theirs = (repository.read(revision, path) for revision in (experiment.commit, experiment.revision))
        if ours not in (base, theirs):
            remedy = "make restore" if path == str(PARAMS) else "git stash"
            raise InputError(
                f"{experiment.name} changes {path}, and so have you, or a later commit; nothing was applied. "
                f"`{remedy}` puts your edits aside, and `git switch --detach {experiment.commit[:7]}` the later commits"
            )
        changes[path] = theirs
    return changes


def main(name: str) -> None:
    repository = Repository.around(Path())
    named = [experiment for experiment in repository.experiments() if experiment.name == name]
    if not named:
        raise InputError("NAME should be an experiment; dvc exp list --all-commits names them")
    head = repository.resolve("HEAD")
    changes = changes_of(repository, max(reversed(named), key=lambda experiment: experiment.commit == head))
    kept = keep_results(repository, "before-apply")
    put_in_place(repository, changes)
    print(f"Applied {name}.")
    if kept:
        print(f"Your earlier settings and results are the experiment {kept}.")
    stale = stale_results(Origins(repository.root))
    empty([output for outputs in stale.values() for output in outputs], repository.root)
    if stale:
        print(f"Your settings or code differ from its own, so these stages have to run again: {', '.join(stale)}")


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
