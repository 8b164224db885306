"""Copy the trained 3x3 agents into the package."""

import shutil
from pathlib import Path

from tictac.core.errors import InputError
from tictac.core.tensor_file import read_header

AGENTS = ("qlearn", "td", "selfplay", "unbeatable", "vision")


def main() -> None:
    paths = [Path(f"models/{name}.safetensors") for name in AGENTS]
    for path in paths:
        header = read_header(path, "action table", "position table", "network")
        board = header.get("blueprint", header)["board"]
        if set(board.values()) != {3}:
            raise InputError(
                f"board = {board}: only 3×3 agents ship; restore params.yaml and src/tictac/shipped with git"
            )
    for path in paths:
        shutil.copyfile(path, Path("src/tictac/shipped") / path.name)


if __name__ == "__main__":
    main()
