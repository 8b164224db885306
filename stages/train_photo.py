"""What the two stages that train the photo reader share. Their settings are in release/params.yaml."""

import contextlib
import json
from dataclasses import replace
from pathlib import Path

import torch
from pydantic import NonNegativeInt
from torch import nn

from stages import params
from stages.resuming import checkpoint_folder
from tictac.core.seeds import derive_seed
from tictac.core.whole_files import write_text
from tictac.photo.layers import save_network
from tictac.photo.training import Course, Grade, Lessons, School
from tictac.vision.device import DeviceName, hardware_for, pick_device


def train_photo(name: str, kind: type[nn.Module], lessons: Lessons, grade: Grade) -> None:
    with contextlib.chdir("release"):
        course, seed = params.read(name, Course), derive_seed(params.read("seed", int), name)
        hardware = hardware_for(pick_device(params.read("device", DeviceName)), "mixed")
        workers = params.read("workers", NonNegativeInt)
    if hardware.dtype == torch.float16:  # it would need loss scaling, and making scenes is the slow part anyway
        hardware = replace(hardware, dtype=torch.float32)
    torch.set_num_threads(1)  # the other cores make scenes
    torch.manual_seed(seed)
    school = School(kind(), lessons, grade, course, hardware, seed, workers, name)
    folder = checkpoint_folder(name, course, seed, hardware)
    history = school.fit(folder / "last.safetensors")
    save_network(school.network, Path(f"src/tictac/shipped/{name}.safetensors"))
    metrics = {name: {"synthetic_right": round(history[-1]["validation_right"], 4)}}
    write_text(Path(f"release/{name}.json"), json.dumps(metrics, indent=2) + "\n")
