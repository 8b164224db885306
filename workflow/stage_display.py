"""What `make repro` shows of one running stage: its lines, and on a terminal a bar with the time left."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from tictac.core.progress import VARIABLE, read_progress


def show_line(name: str, line: str) -> None:
    """With the stage's name, since the others print too."""
    tqdm.write(f"{name} | {line.rstrip()}", sys.stdout)
    sys.stdout.flush()


@contextmanager
def progress_bar(name: str) -> Iterator[dict[str, str]]:
    """Gives the environment in which the stage reports to it."""
    if not sys.stderr.isatty():
        yield {}
        return
    layout, ended = "{desc:17} {bar:20} {percentage:3.0f}% {elapsed}{postfix}", threading.Event()
    with (
        TemporaryDirectory() as folder,
        tqdm(desc=name, total=1, bar_format=layout, leave=False, dynamic_ncols=True) as bar,
    ):
        follower = threading.Thread(target=_follow, args=(Path(folder, "progress"), bar, ended))
        follower.start()
        try:
            yield {VARIABLE: str(Path(folder, "progress"))}
        finally:
            ended.set()
            follower.join()


def _follow(file: Path, bar: tqdm, ended: threading.Event) -> None:
    first = None  # the time and the share at the first report: a stage loads first, and may resume half done
    while not ended.wait(0.5):
        progress = read_progress(file)
        if progress:
            bar.n, title = progress
            first = first or (time.monotonic(), bar.n)
            if bar.n > first[1]:
                left = (time.monotonic() - first[0]) * (1 - bar.n) / (bar.n - first[1])
                title = f"{tqdm.format_interval(left)} left, {title}"
            bar.set_postfix_str(title, refresh=False)
        bar.refresh()
