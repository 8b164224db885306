"""Rewrite the tables and figures in the README and the manual from the tracked files that they come from.

A generated table stands between `<!-- begin NAME -->` and `<!-- end -->`. `workflow.tables` writes them, and
`workflow.plots` draws the plots.
"""

import re
from pathlib import Path

from tictac.core.whole_files import replacing, write_text
from workflow.plots import PLOTS
from workflow.tables import TABLES

_TABLE = re.compile(r"(<!-- begin (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def refreshed(page: str) -> str:
    return _TABLE.sub(lambda found: f"{found[1]}\n{TABLES[found[2]]()}\n\n{found[3]}", page)


def main() -> None:
    for path in pages():
        if (new := refreshed(old := path.read_text("utf-8"))) != old:
            write_text(path, new)
            print(f"Rewrote {path}")
    for plot in PLOTS:
        with replacing(Path(f"docs/{plot.__name__}.png")) as partial:
            plot().savefig(partial, dpi=150)


if __name__ == "__main__":
    main()
