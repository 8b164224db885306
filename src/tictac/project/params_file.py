"""Reading params.yaml as DVC does."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from tictac.core.errors import InputError

PARAMS = Path("params.yaml")


def parse(source: Path | str | bytes) -> Any:
    return deepcopy(_parsed(source.read_bytes() if isinstance(source, Path) else source))


@lru_cache(maxsize=16)
def _parsed(source: str | bytes) -> Any:
    try:
        # DVC's own parser, so that both see the same values (YAML 1.1 would read 010 as 8).
        return YAML(typ="safe").load(source)
    except YAMLError as error:
        raise InputError(" ".join(str(error).split())) from None


def flatten(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted key."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, Mapping) else {f"{prefix}{key}": value}
    return flat


def value_at(settings: Any, key: str) -> Any:
    """Raises KeyError if there is no such dotted key."""
    for part in key.split("."):
        if not isinstance(settings, Mapping):
            raise KeyError(key)
        settings = settings[part]
    return settings


def refuse_decimal_commas(text: str, name: str) -> None:
    """YAML reads [0,05, 0,9] as four whole numbers.

    A list of numbers is refused if one of them has a leading zero, or if it falls into pairs at the commas that have
    a space after them.
    """
    for found in re.finditer(r"([\w.]+) *[:=] *(\[[\d\s,.;\[\]]*\])", re.sub(r"(?m)(^|\s)#.*", "", text)):
        pieces = [re.split(r"[,;]\s+", inner.strip()) for inner in re.findall(r"\[([^\[\]]*)", found[2])]
        in_pairs = [
            each
            for each in pieces
            if len(each) > 1 and "," in "".join(each) and all(re.fullmatch(r"(\d+(,\d+)?)?", piece) for piece in each)
        ]
        if in_pairs or re.search(r"(?<![.\d])0\d", found[2]):
            raise InputError(
                f"{name}: {found[1]} = {' '.join(found[2].split())}: some of these commas look like decimal marks; "
                "write 0.05 for 0,05, and a space after every comma"
            )
