"""Copy the trained 3x3 agents, their curves and the glyphs into the package, if the committed settings made them."""

from pathlib import Path

from stages import files
from stages.support.committed import require_committed
from tictac.core.csv_tables import read_csv
from tictac.core.errors import InputError
from tictac.core.paths import SHIPPED
from tictac.core.tensor_file import read_arrays, write_arrays
from tictac.core.whole_files import write_bytes
from tictac.dataset.glyphs import Glyphs
from tictac.project.origin import Origins
from tictac.project.params_file import PARAMS, parse

AGENTS = ("qlearn", "td", "selfplay", "unbeatable", "vision", "dqn")
TRAINED_BY = ("enumerate", "render", "rl_dqn", "train_generalist", "rl_qlearn", "rl_td", "rl_selfplay", "train_player")


def main() -> None:
    require_committed("params.yaml", parse(PARAMS))
    # The lock too, since it says what the files in models/ were really trained with.
    origins = Origins(Path())
    for stage in TRAINED_BY:
        require_committed("params.yaml", origins.lock[stage]["params"]["params.yaml"])
    for path in (*map(files.model_path, (*AGENTS, "generalist")), files.DRAWING):
        problem = origins.why_file_is_stale(path.as_posix())
        if problem:
            raise InputError(f"{path} is out of date ({problem}); `make ship` trains it first")
    paths = [Path(f"models/{name}.safetensors") for name in AGENTS]
    for path in paths:
        _, header = read_arrays(path, "action table", "position table", "network", "q network")
        board = header.get("blueprint", header)["board"]
        if set(board.values()) != {3}:
            raise InputError(f"board = {board}: only 3×3 agents ship")
    for path in (*paths, files.model_path("generalist")):  # which suits any board
        write_bytes(SHIPPED / path.name, path.read_bytes())
    curves = {name: read_csv(files.curve_path(name))[["episodes", "mean"]].to_numpy().T for name in ("qlearn", "dqn")}
    write_arrays(SHIPPED / "curves.safetensors", "curves", curves)
    # The environments draw their images with these.
    pools, _ = read_arrays(files.DRAWING, "drawing")
    write_arrays(SHIPPED / "glyphs.safetensors", "glyphs", {name: pools[name] for name in Glyphs._fields})


if __name__ == "__main__":
    main()
