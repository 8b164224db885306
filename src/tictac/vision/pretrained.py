"""Starting a network from published weights."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError, HFValidationError, RepositoryNotFoundError, RevisionNotFoundError
from safetensors.torch import load_file
from torch import Tensor, load
from torchvision.models import get_weight

from tictac.core.errors import InputError
from tictac.core.paths import require_readable
from tictac.vision.model import Model, head_layers

_WAYS_OUT = (
    "give a Hugging Face repository or a torchvision weights name that this machine can reach, "
    "a local file, or null for random weights"
)


# A repository's owner can replace its files, so the one that our results rest on is fixed at a commit.
_REVISIONS = {"timm/resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef"}
_HUB_FILE = "model.safetensors"
_TORCH_ENDINGS = (".pt", ".pth", ".bin")


def load_pretrained(model: Model, source: str, key: str) -> None:
    """Fill every layer but the head from `source`. `key` names the setting in messages."""
    with _naming_the_ways_out(source, key):
        weights = _fetch(source)
    heads = tuple(f"{name}." for name in head_layers(model.network))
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


def check_source(source: str, key: str) -> None:
    """Refuse weights that are certain not to exist, without downloading any."""
    with _naming_the_ways_out(source, key):
        if path := _local_file(source):
            require_readable(path)
        elif _is_torchvision_name(source):
            get_weight(source)
        elif not _hub_has(*_on_the_hub(source)):
            print(f'note: {key} = "{source}" needs a download, and the hub did not answer just now', file=sys.stderr)


def _hub_has(repository: str, revision: str | None) -> bool:
    """A plain "no" from the hub is raised. Silence is not, so that stages without weights still run offline."""
    if isinstance(try_to_load_from_cache(repository, _HUB_FILE, revision=revision), str):
        return True
    try:
        get_hf_file_metadata(hf_hub_url(repository, _HUB_FILE, revision=revision), timeout=5)
    except (HFValidationError, RepositoryNotFoundError, RevisionNotFoundError, EntryNotFoundError):
        raise
    except Exception:
        return False
    return True


@contextmanager
def _naming_the_ways_out(source: str, key: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # three libraries and a network, each with failures of its own
        reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(f'{key} = "{source}": cannot be had ({reason}); {_WAYS_OUT}') from None


def _local_file(source: str) -> Path | None:
    path = Path(source).expanduser()
    return path if path.suffix.lower() in (*_TORCH_ENDINGS, ".safetensors") or path.is_file() else None


def _is_torchvision_name(source: str) -> bool:
    return bool(re.fullmatch(r"\w+_Weights\.\w+", source))


def _on_the_hub(source: str) -> tuple[str, str | None]:
    """The repository and the revision of `owner/name` or `owner/name@revision`."""
    repository, _, revision = source.partition("@")
    return repository, revision or _REVISIONS.get(repository)


def _fetch(source: str) -> dict[str, Tensor]:
    if path := _local_file(source):
        require_readable(path)
        if path.suffix.lower() in _TORCH_ENDINGS:
            # weights_only admits tensors and nothing that could run code.
            return dict(load(path, map_location="cpu", weights_only=True))
        return load_file(path)
    if _is_torchvision_name(source):
        return get_weight(source).get_state_dict(check_hash=True, weights_only=True)
    repository, revision = _on_the_hub(source)
    return load_file(hf_hub_download(repository, _HUB_FILE, revision=revision))
