"""Rewrite the tables and figures in the README and the manual from the tracked files that they come from.

A generated table stands between `<!-- begin NAME -->` and `<!-- end -->`. `workflow.tables` writes them, and
`workflow.plots` draws the plots.
"""

import re
from pathlib import Path

from tictac.core.emptied import is_gone
from tictac.core.errors import InputError
from tictac.core.whole_files import replacing, write_text
from workflow.plots import PLOTS
from workflow.tables import TABLES

_TABLE = re.compile(r"(<!-- begin (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def refreshed(page: str) -> str:
    return _TABLE.sub(lambda found: f"{found[1]}\n{TABLES[found[2]]()}\n\n{found[3]}", page)


def main() -> None:
    emptied = [path for path in sorted(Path("metrics").glob("*.json")) if is_gone(path)]
    if emptied:
        raise InputError(f"{emptied[0]} is out of date, and the manual needs every result; run `make repro` first")
    for path in pages():
        old = path.read_text("utf-8")
        new = refreshed(old)
        if new != old:
            write_text(path, new)
            print(f"Rewrote {path}")
    for plot in PLOTS:
        with replacing(Path(f"docs/{plot.__name__}.png")) as partial:
            plot().savefig(partial, dpi=150)


if __name__ == "__main__":
    main()
