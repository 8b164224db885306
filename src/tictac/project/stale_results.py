"""Emptying the results in git that no longer belong to the project's settings and code.

DVC shows whatever a file holds. After a run of some stages it would put the figures of all the others, which came with
the commit, beside the new settings. The files are emptied and not deleted, since DVC's views complain of a missing one.
"""

from collections.abc import Iterable
from pathlib import Path

from tictac.core.emptied import is_gone, nothing
from tictac.core.whole_files import write_bytes
from tictac.project.origin import Origins
from tictac.project.pipeline import files_under


def stale_results(origins: Origins) -> dict[str, list[str]]:
    """By stale stage, those of its outputs that git holds and that are not empty yet."""
    found = {}
    for name in origins.stale_stages():
        outs = origins.pipeline[name].outs.items()
        tracked = [out for out, options in outs if not options.get("cache", True) and not options.get("persist")]
        filled = [out for out in tracked if not is_gone(origins.root / out)]
        if filled:
            found[name] = filled
    return found


def empty(outputs: Iterable[str], root: Path) -> None:
    for output in outputs:
        is_folder = (root / output).is_dir()
        for file in files_under(output, root):
            file.unlink()  # also before writing, since it may be a link into DVC's cache
        if not is_folder:
            write_bytes(root / output, nothing(root / output))
