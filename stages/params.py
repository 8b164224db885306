"""Reading params.yaml."""

from pathlib import Path
from typing import Any, TypeVar, overload

from ruamel.yaml import YAML, YAMLError

from tictac.core.errors import InputError
from tictac.core.settings import validate

T = TypeVar("T")


def parse(source: Path | str | bytes) -> Any:
    try:
        # DVC's own parser, so that both see the same values (YAML 1.1 would read 010 as 8).
        return YAML(typ="safe").load(source)
    except YAMLError as error:
        raise InputError(" ".join(str(error).split())) from None


@overload
def read(key: str, kind: type[T]) -> T: ...
@overload
def read(key: str, kind: object) -> Any: ...
def read(key: str, kind: Any) -> Any:
    """The value under a dotted key, validated as `kind`."""
    value = parse(Path("params.yaml"))
    try:
        for part in key.split("."):
            value = value[part]
    except (KeyError, TypeError):
        raise InputError(f"{key} is missing from params.yaml") from None
    return validate(key, value, kind)
