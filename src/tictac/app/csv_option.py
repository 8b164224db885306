"""The option --csv, which replaces only a table of its own kind."""

from pathlib import Path

from tictac.agents.loading import is_an_agent
from tictac.core.console import outlast_the_reader
from tictac.core.errors import InputError
from tictac.core.paths import exists
from tictac.core.whole_files import require_replaceable


def require_replaceable_table(path: Path, columns: list[str]) -> None:
    def has_those_columns(old: Path) -> bool:
        with old.open("rb") as file:
            return file.readline(1000).removeprefix(b"\xef\xbb\xbf").strip() == ",".join(columns).encode()

    require_replaceable("--csv", path, has_those_columns)


def ready_for_table(path: Path, columns: list[str], agents: list[str]) -> None:
    """Before the work. A slip in a name must not replace a table of grades by a row that says so."""
    require_replaceable_table(path, columns)
    if exists(path) and path.stat().st_size and (missing := [agent for agent in agents if not is_an_agent(agent)]):
        raise InputError(f"{missing[0]!r} is neither a file nor the name of an agent, so {path} is left as it is")
    outlast_the_reader()
