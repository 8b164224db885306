"""Starting a network from published weights."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import (
    EntryNotFoundError,
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)
from safetensors.torch import load_file
from torch import Tensor, load, nn
from torchvision.models import get_weight

from tictac.core.errors import InputError
from tictac.core.paths import TORCH_ENDINGS, local_weights, require_readable
from tictac.vision.config import TIMM
from tictac.vision.model import Model
from tictac.vision.networks.parts import head_layers, hints_of

# A repository's owner can replace its files, so those that our results rest on are fixed at a commit.
_REVISIONS = {
    "timm/resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef",
    "timm/resnet50.tv_in1k": "78f3ecfdb38e06d9b8397f662e7ab8fee96026fa",
    "timm/tf_efficientnetv2_s.in21k_ft_in1k": "ea9abc143ea2b9d8e1ec1de277bce02149b9cf0e",
    "timm/tf_efficientnetv2_m.in21k_ft_in1k": "631698f40fee81ab20478c0724337f1b21c06b28",
}
_HUB_FILE = "model.safetensors"


def load_pretrained(model: Model, source: str, key: str) -> None:
    """Fill every layer but the head from `source`. `key` names the setting in messages."""
    with _naming_the_ways_out(source, key):
        weights = _fetch(source)
    part = hints_of(model.network).pretrained_part
    network = model.network.get_submodule(part)
    heads = tuple(f"{name}." for name in head_layers(model.network))
    shapes = {name: value.shape for name, value in network.state_dict().items()}

    def refuse(name: str) -> NoReturn:
        names = "timm's" if model.config.architecture.startswith(TIMM) else "torchvision's"
        raise InputError(
            f'{key} = "{source}": does not fit {model.config.architecture} at {name}; '
            f"give weights for that architecture under {names} key names, or null"
        )

    # A published head is for other classes. timm says which layer that is, and elsewhere it stands where ours does.
    left_out = _published_heads(network) if part else heads
    given = {name: value for name, value in weights.items() if not name.startswith(left_out)}
    for name in given:
        if name in shapes and getattr(given[name], "shape", None) != shapes[name]:
            refuse(name)
    # The library's own loading, since it also renames the keys of its older files.
    missing, unused = network.load_state_dict(given, strict=False)
    if len({name.rpartition(".")[0] for name in unused}) == 1 and max(given[name].ndim for name in unused) == 2:
        unused = []  # one linear layer is a head under another name
    for name in (*unused, *(name for name in missing if not name.startswith(left_out))):
        if not name.endswith("num_batches_tracked"):
            refuse(name)


def _published_heads(backbone: nn.Module) -> tuple[str, ...]:
    named = backbone.pretrained_cfg["classifier"]  # type: ignore[index]
    return tuple(f"{name}." for name in ([named] if isinstance(named, str) else named))


def check_source(source: str, key: str) -> None:
    """Refuse weights that are certain not to exist, without downloading any."""
    with _naming_the_ways_out(source, key):
        path = local_weights(source)
        if path:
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
        raise InputError(
            f'{key} = "{source}": cannot be had ({_reason(error)}); give a Hugging Face repository or a torchvision '
            "weights name that this machine can reach, a local file, or null for random weights"
        ) from None


def _reason(error: BaseException) -> str:
    """The hub gives a status, an empty line, and then why. If it refuses outright, that is only the error's cause."""
    if isinstance(error, LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    return " ".join([line for line in str(error).splitlines() if line.strip()][:3]) or type(error).__name__


def _is_torchvision_name(source: str) -> bool:
    return bool(re.fullmatch(r"\w+_Weights\.\w+", source))


def _on_the_hub(source: str) -> tuple[str, str | None]:
    """The repository and the revision of `owner/name` or `owner/name@revision`."""
    repository, _, revision = source.partition("@")
    return repository, revision or _REVISIONS.get(repository)


def _fetch(source: str) -> dict[str, Tensor]:
    path = local_weights(source)
    if path:
        require_readable(path)
        if path.suffix.lower() in TORCH_ENDINGS:
            # weights_only admits tensors and nothing that could run code.
            return dict(load(path, map_location="cpu", weights_only=True))
        return load_file(path)
    if _is_torchvision_name(source):
        return get_weight(source).get_state_dict(check_hash=True, weights_only=True)
    repository, revision = _on_the_hub(source)
    return load_file(hf_hub_download(repository, _HUB_FILE, revision=revision))
