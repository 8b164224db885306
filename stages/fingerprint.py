"""Write down what each stage runs, so that a stage can depend on that alone."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from stages import ROOT
from stages.support.guards import running_stage
from tictac.core.whole_files import write_text
from tictac.project.fingerprints import FOLDER, WATCHED, files_in, locate
from tictac.project.own_section import own_networks
from tictac.project.params_file import PARAMS, parse
from tictac.project.pipeline import overlap, read_pipeline
from tictac.project.stage_inputs import take_fingerprints
from tictac.project.stale_metrics import empty_stale_metrics


def watch(files: set[str]) -> None:
    """DVC hashes its outputs through links. So when one of these files changes, it runs this stage again."""
    write_text(WATCHED / "README.txt", "Links to files outside the usual folders that a stage reads.\n")
    for number, path in enumerate(locate(name, ROOT) for name in sorted(files)):
        if path.is_file():
            with suppress(OSError):  # Windows allows links in its developer mode only
                inside = path.is_relative_to(ROOT)  # then the link survives a move of the project
                (WATCHED / f"{number}-{path.name}").symlink_to(
                    os.path.relpath(path, ROOT / WATCHED) if inside else path
                )


def main() -> None:
    own_networks(parse(PARAMS))  # their names are about to become the names of files
    pipeline = read_pipeline(ROOT)
    taken = take_fingerprints(pipeline, ROOT, settings_from=Path())
    for folder in (FOLDER, WATCHED):
        shutil.rmtree(folder, ignore_errors=True)
    for name, text in taken.items():
        write_text(FOLDER / name, text)
    listed = {name for text in taken.values() for name in files_in(text)}
    watch({name for name in listed if not any(overlap(name, dep) for dep in pipeline["fingerprint"].deps)})
    if running_stage() and (emptied := empty_stale_metrics(ROOT)):
        print(f"Emptied the metrics that are out of date, until their stages run: {', '.join(emptied)}")


if __name__ == "__main__":
    main()
