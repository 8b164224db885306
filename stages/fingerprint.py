"""Write down what each stage runs, so that a stage can depend on that alone. Every DVC run begins here."""

import os
from pathlib import Path

from stages import ROOT
from stages.support.guards import running_stage
from stages.support.sections import SECTIONS, read_section
from tictac.core.errors import InputError
from tictac.core.whole_files import write_text
from tictac.project.fingerprints import FOLDER, files_in, is_inside, take_fingerprints
from tictac.project.git import Repository
from tictac.project.origin import Origins
from tictac.project.own_section import own_networks
from tictac.project.params_file import PARAMS, parse
from tictac.project.pipeline import Pipeline, files_under, makers_of, read_pipeline
from tictac.project.stale_results import empty, stale_results


def require_whole_copy(read: set[str]) -> None:
    """`--temp` and `--queue` run in a copy that lacks the files which git does not know. DVC_ROOT is the original."""
    original = Path(os.environ.get("DVC_ROOT", ROOT)).resolve()
    if not ROOT.is_relative_to(original / ".dvc"):
        return
    files = [file.relative_to(original) for path in sorted(read) for file in files_under(path, original)]
    left_out = [file.as_posix() for file in files if not (ROOT / file).exists()]
    if left_out:
        raise InputError(f"{', '.join(left_out)}: left out of this run's copy of the project; `git add` them first")


def paths_read(pipeline: Pipeline, taken: dict[str, str]) -> set[str]:
    """The project's files and folders that a stage reads, and that none makes."""
    paths = {path for name, stage in pipeline.items() for path in (*stage.deps, *files_in(taken.get(name, "")))}
    return {path for path in paths if is_inside(path) and not makers_of(path, pipeline)}


def empty_stale_results() -> None:
    origins = Origins(ROOT)
    stale = stale_results(origins)
    if not stale:
        return
    # The new settings are checked first, so that a slip in one costs no result.
    changed = {key.partition(".")[0] for name in stale for key in origins.changed_settings(name)}
    for section in sorted(changed & set(SECTIONS)):
        read_section(section)
    empty([output for outputs in stale.values() for output in outputs], ROOT)
    print(f"Emptied the results that are out of date, until their stages run: {', '.join(stale)}")


def main() -> None:
    own_networks(parse(PARAMS))  # their names are about to become the names of files
    pipeline = read_pipeline(ROOT)
    taken = take_fingerprints(pipeline, ROOT, settings_from=Path())
    read = paths_read(pipeline, taken)
    require_whole_copy(read)
    for path in FOLDER.glob("[!.]*"):
        if path.name not in taken:
            path.unlink()
    for name, text in taken.items():
        write_text(FOLDER / name, text)
    if running_stage():
        empty_stale_results()
    if "DVC_EXP_NAME" in os.environ:  # DVC adds to an experiment the new files that dvc.yaml names, and we the others
        repository = Repository(ROOT)
        repository.run("add", "--", *read.intersection(repository.untracked()))


if __name__ == "__main__":
    main()
