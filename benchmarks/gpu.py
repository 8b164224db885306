"""Train every kind of network on the GPU, and check its accuracy, that it repeats, and that it resumes.

It needs neither DVC nor the network. The exit status is 1 if a check fails.
"""

import argparse
import io
import sys
import time
import traceback
from contextlib import redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from benchmarks.record import Row, record
from benchmarks.trainings import KINDS, Kind
from tictac.training.checkpoint import History
from tictac.training.device import pick_device, processor
from tictac.training.run import UNTRACKED, Tracking
from tictac.training.weights import weights_of


class Killed(Exception):
    """Stands for the end of the process."""


def _kill_after_one_epoch(history: History) -> None:
    if history:
        raise Killed


def short_training(kind: Kind, device: torch.device, tracking: Tracking = UNTRACKED) -> list[bytes]:
    network = kind.train(device, tracking, True).network
    return [array.tobytes() for array in weights_of(network).values()]


def resumed_training(kind: Kind, device: torch.device) -> list[bytes]:
    with TemporaryDirectory() as folder:
        checkpoint = Path(folder, "last.safetensors")
        with suppress(Killed):
            short_training(kind, device, Tracking(checkpoint, _kill_after_one_epoch))
        return short_training(kind, device, Tracking(checkpoint))


def measure(name: str, device: torch.device, *, whole: bool) -> Row:
    kind = KINDS[name]
    first = short_training(kind, device)
    repeats, resumes = short_training(kind, device) == first, resumed_training(kind, device) == first
    seconds, score = None, None
    if whole:
        start = time.perf_counter()
        score = round(float(kind.train(device, UNTRACKED, False).score), 4)
        seconds = round(time.perf_counter() - start, 1)
    passed = repeats and resumes and (score is None or score >= kind.least_score)
    return {"network": name, "seconds": seconds, "score": score, "repeats": repeats, "resumes": resumes, "ok": passed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", metavar="NETWORK", help=f"any of {', '.join(KINDS)}; by default all")
    parser.add_argument("--device", default="auto", choices=["auto", "cpu", "cuda", "mps"])
    parser.add_argument("--short", action="store_true", help="only check that each repeats and resumes")
    arguments = parser.parse_args()
    for name in set(arguments.networks) - set(KINDS):
        parser.error(f"{name} should be one of {', '.join(KINDS)}")
    if arguments.device == "auto" and pick_device("auto").type == "cpu":
        parser.error("this machine has no GPU that torch can use; --device cpu runs the same checks, far more slowly")

    rows, failed = [], []
    for name in arguments.networks or KINDS:
        device = pick_device(arguments.device, sizes_vary=name == "alphazero")
        try:
            with redirect_stdout(io.StringIO()):  # a line for each epoch would bury the results
                row = measure(name, device, whole=not arguments.short)
        except Exception:  # one network's fault should not hide how the others do
            traceback.print_exc()
            failed.append(name)
            continue
        print(", ".join(f"{key} {value}" for key, value in row.items() if value is not None), flush=True)
        rows.append({**row, **processor(device)})
        if not row["ok"]:
            failed.append(name)
    if rows and not arguments.short:
        record("gpu", rows)
    if failed:
        sys.exit(f"error: these failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
