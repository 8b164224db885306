"""Starting a network from published weights."""

import re
from pathlib import Path

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, load
from torchvision.models import get_weight

from tictac.core.errors import InputError
from tictac.vision.model import Heads, Model

_WAYS_OUT = (
    "give a Hugging Face repository or a torchvision weights name that this machine can reach, "
    "a local file, or null for random weights"
)


def load_pretrained(model: Model, source: str, key: str) -> None:
    """Fill every layer but the head from `source`. `key` names the setting in messages."""
    try:
        weights = _fetch(source)
    except Exception as error:  # three libraries and a network, each with failures of its own
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(f'{key} = "{source}": cannot be had ({reason}); {_WAYS_OUT}') from None
    heads = tuple(f"{name}." for name, layer in model.network.named_modules() if isinstance(layer, Heads))
    state = model.network.state_dict()
    for name in state:
        if name.startswith(heads) or name.endswith("num_batches_tracked"):
            continue
        if getattr(weights.get(name), "shape", None) != state[name].shape:
            raise InputError(
                f'{key} = "{source}": does not fit {model.blueprint.architecture} at {name}; '
                "give weights for that architecture under torchvision's key names, or null"
            )
        state[name] = weights[name]
    model.network.load_state_dict(state)


def _fetch(source: str) -> dict[str, Tensor]:
    path = Path(source).expanduser()
    # weights_only admits tensors and nothing that could run code.
    if path.suffix.lower() in (".pt", ".pth", ".bin"):
        return dict(load(path, map_location="cpu", weights_only=True))
    if path.is_file() or path.suffix.lower() == ".safetensors":
        return load_file(path)
    if re.fullmatch(r"\w+_Weights\.\w+", source):
        return get_weight(source).get_state_dict(check_hash=True, weights_only=True)
    return load_file(hf_hub_download(source, "model.safetensors"))
