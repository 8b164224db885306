"""A report for a pull request, as Markdown: what the working tree changes since it left another revision."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tictac.core.errors import InputError
from tictac.core.study import setting_as_text
from tictac.project.git import Repository
from tictac.project.origin import Origins
from tictac.project.params_file import PARAMS, flatten, parse
from tictac.project.upgrade import upgraded
from tictac.report.markdown import table
from workflow.seed_spread import Spread, spreads_over_seeds


class Version(NamedTuple):
    settings: dict[str, Any]
    figures: dict[str, Any]  # only of the stages that are up to date
    processors: dict[str, str]  # by stage
    stale: dict[str, str]  # by stage, why


def read_version(root: Path) -> Version:
    # By what git holds alone, so that the answer is the same on a machine that has built nothing.
    origins = Origins(root, whole=False)
    settings = flatten(parse(upgraded((root / PARAMS).read_text("utf-8-sig"))))
    version = Version(settings, {}, {}, origins.stale_stages())
    for name, stage in origins.pipeline.items():
        for path in (root / file for file in stage.metrics if name not in version.stale and (root / file).is_file()):
            figures = flatten(parse(path))
            if "processor" in figures:
                version.processors[name] = ", ".join(figures.pop("processor"))
            version.figures.update(figures)
    return version


def settings_section(before: Version, after: Version) -> list[str]:
    rows = [
        [key, *(setting_as_text(each.settings[key]) if key in each.settings else "absent" for each in (before, after))]
        for key in before.settings | after.settings
        if before.settings.get(key, ...) != after.settings.get(key, ...)
    ]
    return ["## Settings", table(["Setting", "Before", "After"], rows) if rows else "No setting has changed."]


def metrics_section(before: Version, after: Version) -> list[str]:
    spreads = spreads_over_seeds(before.settings)
    rows = []
    for key in before.figures | after.figures:
        old, new = (each.figures.get(key) for each in (before, after))
        if old != new:
            rows.append([key, _written(old), _written(new), _difference(old, new, spreads.get(key))])
    if not rows:
        return ["## Metrics", "No metric has changed."]
    return [
        "## Metrics",
        table(["Metric", "Before", "After", "Difference"], rows),
        "A dash means that there is no figure, or that its stage is stale. The spread is the range of a metric over "
        "the seeds of an experiment in metrics/studies with the earlier settings.",
        *_processors(before.processors, after.processors),
    ]


def _written(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "–", True: "yes", False: "no"}[value]
    return value if isinstance(value, str) else f"{value:.5g}"


def _difference(old: Any, new: Any, spread: Spread | None) -> str:
    if not isinstance(old, int | float) or not isinstance(new, int | float):
        return ""
    size = "changed" if isinstance(new, bool) else f"{new - old:+.3g}"
    if not spread:
        return f"{size}; its spread over seeds has not been measured"
    return (
        f"{size}; {'within' if abs(new - old) <= spread.width + 1e-9 else 'beyond'} the spread of {spread.seeds} seeds"
    )


def _processors(before: dict[str, str], after: dict[str, str]) -> list[str]:
    rows = [[name, before[name], after[name]] for name in after if before.get(name, after[name]) != after[name]]
    words = "**The processors differ.** They round sums differently, which changes a training much as a new seed does."
    return [words, table(["Stage", "Before", "After"], rows)] if rows else []


def stale_section(stale: dict[str, str]) -> list[str]:
    if not stale:
        return ["## Stale stages", "None: every result belongs to the present settings and code."]
    advice = "These have not run with the present settings and code. `make repro` rebuilds them."
    return ["## Stale stages", advice, table(["Stage", "Because"], stale.items())]


def main(base: str) -> None:
    repository = Repository.around(Path())
    commit = repository.resolve(base)
    if not commit:
        raise InputError(f"BASE = {base}: git knows no such revision; give a branch or a commit, as in BASE=main")
    with suppress(InputError):  # a shallow clone may not hold the commit at which they parted
        commit = repository.text("merge-base", commit, "HEAD")
    with repository.copy_of(commit) as root:
        before = read_version(root)
    after = read_version(repository.root)
    sections = [*settings_section(before, after), *metrics_section(before, after), *stale_section(after.stale)]
    print(f"# Changes since {commit[:7]}", *sections, sep="\n\n")


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]) or "main")
