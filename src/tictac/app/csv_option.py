"""The option --csv, which replaces only a table of its own kind."""

import sys
from itertools import count
from pathlib import Path

from tictac.agents.loading import is_an_agent
from tictac.core.console import outlast_the_reader, printable
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import require_replaceable, write_bytes

INTERRUPTED = "the command was interrupted before this one was rated"


def require_replaceable_table(path: Path, columns: list[str], option: str = "--csv") -> None:
    def has_those_columns(old: Path) -> bool:
        with old.open("rb") as file:
            return file.readline(1000).removeprefix(b"\xef\xbb\xbf").startswith(",".join(columns[:5]).encode())

    require_replaceable(option, path, has_those_columns)


def ready_for_table(path: Path, columns: list[str], agents: list[str]) -> None:
    """Before the work. A slip in a name must not replace a table of grades by a row that says so."""
    require_replaceable_table(path, columns)
    missing = [agent for agent in agents if not is_an_agent(agent)]
    if missing and exists(path) and path.stat().st_size:
        raise InputError(f"{missing[0]!r} is neither a file nor the name of an agent, so {path} is left as it is")
    outlast_the_reader()


def keep_earlier_table(path: Path) -> None:
    """Half a table is about to take the place of what may be a whole one."""
    if path.is_file() and path.stat().st_size:
        names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
        kept = next(name for name in names if not exists(name))
        write_bytes(kept, path.read_bytes())
        print(printable(f"note: the earlier table is kept as {kept}"), file=sys.stderr)
