"""`dvc repro`, but with stages side by side.

Much of a stage's time, such as its start, is spent on one thread. Side by side, another stage uses the cores that it
leaves. DVC still decides whether a stage runs, and records it; this only decides when to ask.
"""

import argparse
import os
import subprocess
import time
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from graphlib import TopologicalSorter
from pathlib import Path

from filelock import FileLock, Timeout

from tictac.core.console import outlast_the_reader
from tictac.core.errors import InputError
from tictac.core.processes import kill_descendants
from tictac.project.jobs import SHARING_CORES, jobs_that_fit
from workflow.dvc_command import DVC, environment, opened_repo
from workflow.stage_display import progress_bar, show_line

# What DVC says around every stage, which would be most of the output.
_ADVICE = (
    "To track the changes",
    "git add ",
    "To enable auto staging",
    "dvc config core.autostage",
    "Use `dvc push`",
    "Updating lock file",
)

Graph = dict[str, set[str]]  # each stage, in the order of dvc.yaml, and those that it waits for


def stages_to_visit() -> Graph:
    """Those that are out of date, and all that follow from them, which may turn out not to be."""
    with opened_repo() as repo:
        stages, graph = repo.stage.collect("dvc.yaml"), repo.index.graph
        waits_for = {stage.addressing: {other.addressing for other in graph.successors(stage)} for stage in stages}
        stale = set(repo.status(["dvc.yaml"])) - {"fingerprint"}
    for name in TopologicalSorter(waits_for).static_order():
        if waits_for.get(name, set()) & stale:
            stale.add(name)
    return {name: others & stale for name, others in waits_for.items() if name in stale}


def run_stage(name: str) -> bool:
    """Whether it succeeded."""
    command, start = [*DVC, "--wait-for-lock", "repro", "--single-item", name], time.monotonic()
    env = environment(PYTHONUNBUFFERED="1")
    with (
        progress_bar(name) as reporting,
        subprocess.Popen(
            command, env=env | reporting, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as dvc,
    ):
        for line in dvc.stdout or ():
            if line.strip() and not line.strip().startswith(_ADVICE):
                show_line(name, line)
    if not dvc.returncode:
        show_line(name, f"done in {time.monotonic() - start:.0f} s")
    return not dvc.returncode


def run_all(graph: Graph, jobs: int) -> list[str]:
    """Start each stage as soon as it has its inputs and a job is free. Returns those that failed first, if any."""
    waiting, finished = dict(graph), set[str]()
    running: dict[Future[bool], str] = {}
    with ThreadPoolExecutor(jobs) as pool:
        while waiting or running:
            ready = [name for name, others in waiting.items() if others <= finished]
            for name in ready[: jobs - len(running)]:
                del waiting[name]
                running[pool.submit(run_stage, name)] = name
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            failed = [running[future] for future in done if not future.result()]
            if failed:
                _stop_the_others(running)
                return failed
            finished |= {running.pop(future) for future in done}
    return []


def _stop_the_others(running: Collection[Future[bool]]) -> None:
    """So that the error is not buried under minutes of their output. A training resumes from its last epoch.

    Only the stages are stopped, never DVC itself, which might be in the middle of writing the lock.
    """
    while wait(running, timeout=0.2).not_done:
        # Not by their depth: on Windows each Python of an environment is the child of a launcher.
        kill_descendants(only=lambda process: "DVC_STAGE" in process.environ())


@contextmanager
def _the_only_rebuild() -> Iterator[None]:
    """A second one waits, and then finds little or nothing left to do."""
    lock = FileLock(Path(".dvc/tmp/rebuild.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another rebuild is running in this folder. Waiting for it to end.", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild what is out of date, with stages side by side.")
    parser.add_argument("--jobs", type=int, default=jobs_that_fit(), help="stages at a time; each may need 2.5 GB")
    jobs = parser.parse_args().jobs
    if jobs < 1:
        parser.error("--jobs should be at least 1")
    outlast_the_reader()
    with _the_only_rebuild():
        start = time.monotonic()
        if not run_stage("fingerprint"):  # only after it can DVC tell which stages are out of date
            raise InputError("fingerprint failed; see above")
        graph = stages_to_visit()
        if jobs > 1:
            os.environ.update(SHARING_CORES)
        failed = run_all(graph, jobs)
        if failed:
            raise InputError(f"{' and '.join(failed)} failed; see above")
    print(f"Rebuilt in {(time.monotonic() - start) / 60:.1f} minutes." if graph else "Everything is up to date.")


if __name__ == "__main__":
    main()
