"""The networks of the accuracy table, the user's included."""

import json
from pathlib import Path
from typing import Any

from stages import files

BUILT_IN = ("cnn", "resnet", "effnet", "thinker")


def own_recipes() -> dict[str, Any]:
    return dict(json.loads(files.OWN_RECIPES.read_text("utf-8")))


def network_path(name: str) -> Path:
    return files.model_path(name if name in BUILT_IN else f"own/{name}")
