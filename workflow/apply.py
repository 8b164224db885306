"""Put an experiment's own changes into the working tree, and keep every other edit and every later commit.

`dvc exp apply` would replace all tracked files by the experiment's, and fails on outputs that nobody has built here.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from dvc.utils.serialize import modify_yaml

from tictac.core.errors import InputError
from tictac.project.git import Experiment, Repository
from tictac.project.params_file import PARAMS, flatten, parse
from tictac.project.pipeline import is_result, read_pipeline
from tictac.project.stale_metrics import empty_stale_metrics
from tictac.project.upgrade import upgraded
from workflow.results import keep_results, put_in_place, uncommitted_results


def merged_settings(ours: bytes, base: bytes, theirs: bytes) -> bytes:
    """Key by key, since `-S` lays the file out anew. Raises ValueError, with the key, if both changed one."""
    texts = [upgraded(each.decode("utf-8-sig")) for each in (ours, base, theirs)]
    mine, before, wanted = (flatten(parse(text)) for text in texts)
    changed = [key for key in before | wanted if before.get(key, ...) != wanted.get(key, ...)]
    for key in changed:
        if mine.get(key, ...) not in (before.get(key, ...), wanted.get(key, ...)):
            raise ValueError(key)
    with TemporaryDirectory() as folder:
        (path := Path(folder, PARAMS)).write_text(texts[0], "utf-8")
        with modify_yaml(path) as settings:
            for key in sorted(changed, key=wanted.__contains__):  # first those that go
                *sections, last = key.split(".")
                place = settings
                for section in sections:
                    place = place.setdefault(section, {})
                place.update({last: wanted[key]}) if key in wanted else place.pop(last, None)
        return path.read_bytes()


def merged_text(repository: Repository, ours: bytes, base: bytes, theirs: bytes) -> bytes:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for path, data in zip(paths, (ours, base, theirs), strict=True):
            path.write_bytes(data)
        return repository.run("merge-file", "--stdout", *paths)  # it fails on a conflict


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
        try:
            if ours in (base, theirs):
                changes[path] = theirs
            elif ours is None or base is None or theirs is None:
                raise ValueError(path)
            elif path == str(PARAMS):
                changes[path] = merged_settings(ours, base, theirs)
            else:
                changes[path] = merged_text(repository, ours, base, theirs)
        except ValueError as error:
            what, remedy = (f"{error} in {path}", "make restore") if path == str(PARAMS) else (path, "git stash")
            raise InputError(
                f"{experiment.name} changes {what}, and so have you, or a later commit; nothing was applied. "
                f"`{remedy}` puts your edits aside, and `git switch --detach {experiment.commit[:7]}` the later commits"
            ) from None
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
    print(f"Applied {name}." + f" Your earlier settings and results are the experiment {kept}." * bool(kept))
    if stale := empty_stale_metrics(repository.root):
        print(f"Your settings or code differ from its own, so these stages have to run again: {', '.join(stale)}")


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
