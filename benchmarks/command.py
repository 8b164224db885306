"""Reading a 12-megapixel photo, beside merely decoding it; and `tictac --help`, beside a bare Python."""

import io
import subprocess
import sys

import numpy as np
from PIL import Image

from benchmarks.record import record
from benchmarks.timing import compare, seconds
from tictac.app.judging.pictures import read_picture
from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.scene import make_scene


def large_photo() -> bytes:
    """With a camera's grain, which is what makes a JPEG slow to decode."""
    scene = Image.fromarray(make_scene(SceneRandom(0), span=0.6, with_board=True).image).resize((4000, 3000))
    grainy = np.asarray(scene) + np.random.default_rng(0).normal(0, 4, (3000, 4000, 1))
    file = io.BytesIO()
    Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


if __name__ == "__main__":
    photo = large_photo()
    rates = {
        "decoding alone": 1 / seconds(lambda: Image.open(io.BytesIO(photo)).load(), 5),
        "decoding and reading": 1 / seconds(lambda: read_picture(io.BytesIO(photo), "photo"), 5),
    }
    reading = compare(f"A JPEG of 12 megapixels and {len(photo) / 1e6:.1f} MB", "photos", rates)
    programs = {"bare Python": "pass", "tictac --help": "from tictac.app.cli import main; main()"}
    starts = {
        name: 1 / seconds(lambda code=code: subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True))
        for name, code in programs.items()
    }
    record("command", reading + compare("Starting", "starts", starts))
