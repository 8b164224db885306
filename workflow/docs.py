"""Rewrite the results in the README and the manual from the tracked files that they come from.

A generated passage stands between `<!-- begin NAME -->` and `<!-- end -->`. `workflow.passages` writes them, and
`workflow.plots` draws the plots.
"""

import re
from pathlib import Path

from tictac.core.whole_files import replacing, write_text
from workflow.passages import PASSAGES
from workflow.plots import PLOTS

_PASSAGE = re.compile(r"(<!-- begin (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def pages() -> list[Path]:
    return [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def refreshed(page: str) -> str:
    return _PASSAGE.sub(lambda found: f"{found[1]}\n{PASSAGES[found[2]]()}\n\n{found[3]}", page)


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
