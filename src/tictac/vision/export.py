"""A trained network as a file that runs without this package."""

import io
import json
import logging
import warnings
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import torch
from torch import Tensor, nn

from tictac.core.errors import InputError
from tictac.core.whole_files import replacing
from tictac.game.board import LABEL_NAMES
from tictac.game.layout import image_size
from tictac.vision.model import Model
from tictac.vision.networks.parts import to_ink

NetworkFormat = Literal["onnx", "pt2"]


class Classifier(nn.Module):
    """From grey levels, uint8 (n, height, width) and dark on white, to the chances (n, 3) of a tie, O and X."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, grey: Tensor) -> Tensor:
        return self.network(to_ink(grey)).verdict.softmax(1)


def export_network(model: Model, kind: NetworkFormat, path: Path) -> None:
    if kind == "onnx" and not find_spec("onnxscript"):
        raise InputError("--format onnx needs ONNX: in the checkout, run pip install '.[export]'")
    about = {"classes": json.dumps(LABEL_NAMES), "description": str(Classifier.__doc__)}
    program = _traced(model)
    with replacing(path) as partial:
        if kind == "pt2":
            with partial.open("wb") as file:
                torch.export.save(program, file, extra_files=about)
            return
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore"):  # they are about torch's own internals
            converted = torch.onnx.export(
                program, input_names=["grey"], output_names=["chances"], dynamic_shapes=({0: "n"},), verbose=False
            )
        assert converted
        converted.model.metadata_props.update(about)
        converted.save(partial, external_data=False)


def _traced(model: Model) -> torch.export.ExportedProgram:
    classifier = Classifier(model.network.to(memory_format=torch.contiguous_format)).eval()
    grey = torch.zeros(3, *image_size(model.config.board), dtype=torch.uint8)
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):  # a failure prints the whole graph
            return torch.export.export(classifier, (grey,), dynamic_shapes=({0: torch.export.Dim.DYNAMIC},))
    except Exception as error:  # a user's network can fail to be traced in any way
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{model.config.architecture}: torch cannot export this network for any batch size: {reason}"
        ) from None
