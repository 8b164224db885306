"""The section `own` of params.yaml, which names the user's networks."""

import re
from typing import Any

from tictac.core.errors import InputError

# Our own rows and curves, and the two keys that DVC's run cache ignores.
RESERVED = ("cnn", "resnet", "effnet", "thinker", "player", "qlearn", "dqn", "generalist", "size", "nfiles")


def own_networks(settings: dict[str, Any]) -> dict[str, Any]:
    """The keys of each network, by its name."""
    section, taken = settings.get("own", {}), list(RESERVED)
    if not isinstance(section, dict):
        raise InputError(f"own = {section}: should be like {{mine: {{file: own/mine.py}}}}, or {{}} for none")
    for name in section:
        # A name becomes part of file names, on systems that ignore letter case too.
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][\w-]{0,39}", name, re.ASCII):
            raise InputError(
                f"own.{name}: a name should start with a letter, and have up to 40 letters, digits, - or _"
            )
        if name.lower() in taken:
            raise InputError(f"own.{name}: choose another name; those taken are {', '.join(taken)}")
        taken.append(name.lower())
    return section
