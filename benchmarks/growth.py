"""Time and peak memory of whole stages at ten times the default number of images, against the default.

Then enumerating and solving 4x4 against 3x3. `evaluate` uses the networks in models/, so run `make repro` first.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from dvc.utils.hydra import apply_overrides

from benchmarks.record import Row, record

STAGES = ("render", "split", "train_thinker", "evaluate")
SOLVE = "from tictac.solver.tables import Game, solved; solved(Game.on_grid({0}, {0}, {0}))"


def measure(*arguments: str, cwd: Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one Python process."""
    env = {**os.environ, "PYTHONPATH": str(Path.cwd()), "TQDM_DISABLE": "1"}
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([sys.executable, *arguments], cwd=cwd, env=env).pid, 0)
    if status:
        sys.exit(f"{' '.join(arguments)} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def run_stages(images_per_position: int) -> dict[str, tuple[float, float]]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ("assets", "models"):
            shutil.copytree(name, folder / name, copy_function=shutil.copyfile)
        overrides = [f"render.images_per_position={images_per_position}", "thinker.epochs=1"]
        apply_overrides(shutil.copy("params.yaml", folder), overrides)
        return {stage: measure("-m", f"stages.{stage}", cwd=folder) for stage in ("enumerate", "label", *STAGES)}


def show(name: str, small: tuple[float, float], large: tuple[float, float]) -> Row:
    times = f"{small[0]:6.1f} s to {large[0]:6.1f} s ({large[0] / small[0]:4.1f} x)"
    print(f"{name:16}{times}{small[1]:8.0f} MB to {large[1]:5.0f} MB ({large[1] / small[1]:.1f} x)")
    return {"job": name, "small_seconds": small[0], "small_mb": small[1], "seconds": large[0], "mb": large[1]}


if __name__ == "__main__":
    default, tenfold = run_stages(3), run_stages(30)
    rows = [show(stage, default[stage], tenfold[stage]) for stage in STAGES]
    rows.append(show("solving", *(measure("-c", SOLVE.format(side), cwd=Path.cwd()) for side in (3, 4))))
    record("growth", rows)
