"""Draw the positions as noisy images."""

from pathlib import Path

from stages import files, params
from tictac.core.seeds import derive_seed
from tictac.core.tensor_file import write_arrays
from tictac.dataset.glyphs import load_glyphs
from tictac.dataset.images import RenderSettings, draw_data_set
from tictac.dataset.labels import Labels
from tictac.dataset.render import Heatmap


def main() -> None:
    heatmap, settings = params.read("heatmap", Heatmap), params.read("render", RenderSettings)
    seed = derive_seed(params.read("seed", int), "render")
    labels = Labels.load(files.LABELS)
    glyphs = load_glyphs(Path(settings.glyphs), labels.game)
    data = draw_data_set(labels, glyphs, heatmap, settings, seed)
    data.main.save(files.IMAGES)
    data.fresh.save(files.FRESH_IMAGES)
    write_arrays(files.DRAWING, "drawing", {**glyphs._asdict(), "held_out": data.held_out})


if __name__ == "__main__":
    main()
