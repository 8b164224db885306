"""Bringing a params.yaml of an earlier release up to date, so that it means what it meant."""

import re
from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tictac.core.errors import InputError
from tictac.core.whole_files import write_bytes
from tictac.project.params_file import PARAMS, flatten, parse

ADDED = Path(__file__).with_name("added_settings.yaml")


def upgraded(text: str) -> str:
    """The user's comments stay. A file that needs nothing comes back unchanged."""
    before = parse(text)
    if not isinstance(before, dict):
        raise InputError(f"{PARAMS}: should hold the settings; `git restore {PARAMS}` brings them back")
    new_sections = [name for name in parse(ADDED) if name not in before]
    new_values = _new_values(before)
    is_own_empty = before.get("own", {}) is None  # DVC cannot loop over a bare `own:`
    if not (new_sections or new_values or is_own_empty):
        return text

    editor = YAML()
    editor.preserve_quotes, editor.width = True, 120
    editor.representer.ignore_aliases = lambda _: True
    editor.representer.add_representer(type(None), lambda to, _: to.represent_scalar("tag:yaml.org,2002:null", "null"))
    settings = editor.load(text)
    settings.fa.set_block_style()  # so that sections can be appended
    settings.pop("score_test", None)  # the stages test@NAME do its job
    if is_own_empty:
        settings["own"] = {}
    for (name, key), value in new_values.items():
        if key in settings[name]:
            settings[name][key] = value
        else:  # not at the end, where it would follow the comments that lead to the next section
            settings[name].insert(max(len(settings[name]) - 1, 0), key, value)
    edited = StringIO()
    editor.dump(settings, edited)
    # These are copied as text, with the comments that explain them.
    sections = [re.findall(rf"(?m)^{name}:.*\n(?: .*\n)*", ADDED.read_text("utf-8"))[0] for name in new_sections]
    return "\n".join([edited.getvalue(), *sections])


def _new_values(before: dict[str, Any]) -> dict[tuple[str, str], Any]:
    """By section and key, for the sections that the file has."""
    values: dict[tuple[str, str], Any] = {}
    for name, added in parse(ADDED).items():
        if isinstance(added, dict) and isinstance(before.get(name), dict):
            values |= {(name, key): value for key, value in added.items() if key not in before[name]}
    old = flatten(before)
    if old.get("qlearn.start_from") == "assets/empty_q_table.csv":
        values["qlearn", "start_from"] = None
    sides = old.get("board.rows"), old.get("board.cols")
    is_large = isinstance(sides[0], int) and isinstance(sides[1], int) and sides[0] * sides[1] > 16
    if is_large and "threads" not in before:  # the releases without that key overrode these on such a board
        values["label", "method"] = "minimax"
        values["positions", "sampled"] = min(old.get("positions.sampled", 5600), old["render.max_positions"])
        if old["split.by"] != "glyph":
            values["split", "by"] = "symmetry"
    return values


def upgrade_file(path: Path = PARAMS) -> None:
    old = path.read_text("utf-8-sig")
    new = upgraded(old)
    if new != old:
        line_ending = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
        write_bytes(path, new.replace("\n", line_ending).encode())
        print(f"Brought {path} up to date. It means what it meant, and `git diff {path}` shows how.")
