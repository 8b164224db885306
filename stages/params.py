"""Reading a stage's settings from params.yaml."""

from typing import Any, TypeVar, overload

from stages.support.guards import settings_file
from tictac.core.errors import InputError
from tictac.core.settings import validate
from tictac.project.params_file import parse, value_at

T = TypeVar("T")


@overload
def read(key: str, kind: type[T]) -> T: ...
@overload
def read(key: str, kind: object) -> Any: ...
def read(key: str, kind: Any) -> Any:
    """The value under a dotted key, validated as `kind`."""
    try:
        value = value_at(parse(settings_file()), key)
    except KeyError:
        raise InputError(f"{key} is missing from params.yaml") from None
    return validate(key, value, kind)
