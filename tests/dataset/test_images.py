import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.support import ROOT
from tictac.core.errors import InputError
from tictac.dataset.glyph_picture import read_glyph
from tictac.dataset.glyphs import Glyphs, hold_out, load_glyphs
from tictac.dataset.render import CLEAN, UNSHIFTED, Damage, Heatmap, render
from tictac.game.board import from_text
from tictac.game.game import CLASSIC, Game


def flat(grey, *size):
    return np.full((1, *size), grey, np.uint8)


BLOCKS = Glyphs(x=flat(0, 5, 5), o=flat(200, 5, 5), horizontal=flat(100, 2, 28), vertical=flat(150, 28, 2))


def test_the_default_set(examples, glyphs):
    assert examples.images.shape == (16_434, 28, 28)
    assert all(len(np.unique(pool, axis=0)) >= least for pool, least in zip(glyphs, (8, 8, 3, 3), strict=True))


def test_shifts_are_clipped_at_the_edge_and_the_darker_pixel_wins():
    expected = np.full((28, 28), 255)
    expected[18:23, 18:23] = 200
    expected[:, [9, 10, 19, 20]] = 150
    expected[[9, 10, 19, 20]] = 100
    expected[:3, :3] = 0
    four_up_and_left = Heatmap(tiles=[7, 0, 0, 0, 0, 0, 0, 0], lines=[1])
    assert (render(CLASSIC, from_text("X.......O"), BLOCKS, four_up_and_left, CLEAN, seed=0)[0] == expected).all()


def test_each_axis_is_shifted_on_its_own_as_the_heatmap_says():
    images = render(CLASSIC, from_text("....X....").repeat(8000, 0), BLOCKS, Heatmap(tiles=[1, 3], lines=[1]), CLEAN, 0)
    tops, lefts = ((images == 0).any(axis).argmax(1) for axis in (2, 1))
    shares = np.histogram2d(tops, lefts, [10.5, 11.5, 12.5])[0] / 8000
    assert shares == pytest.approx(np.outer([0.25, 0.75], [0.25, 0.75]), abs=0.02)


def test_noise_and_blur():
    def drawn(**damage):
        return render(CLASSIC, from_text("X" * 9).repeat(50, 0), BLOCKS, UNSHIFTED, Damage(**damage), 0).astype(float)

    assert drawn(noise=0.1, blur=0)[:, 9].std() == pytest.approx(25.5, rel=0.1)
    assert 0 < drawn(noise=0, blur=1)[0, 1, 4] < 255


def test_the_image_grows_with_the_board():
    game = Game.on_grid(3, 4, 3)
    glyphs = load_glyphs(ROOT / "assets/glyphs", game)
    assert render(game, from_text("X" * 12), glyphs, UNSHIFTED, CLEAN, 0).shape == (1, 28, 38)


def test_too_large_a_set_is_refused(draw):
    with pytest.raises(InputError, match="the limit is 2,100 MB"):
        draw(images_per_position=10**6)


def test_held_out_glyphs_are_in_no_other_pool(glyphs):
    usual, novel = hold_out(glyphs, 3, seed=0)
    assert len(novel.x) == 3 and not {glyph.tobytes() for glyph in usual.x} & {glyph.tobytes() for glyph in novel.x}


def cross(mode, ground, ink, size=(300, 200)):
    picture = Image.new(mode, size, ground)
    for ends in ((60, 40, 180, 160), (180, 40, 60, 160)):
        ImageDraw.Draw(picture).line(ends, ink, 14)
    return picture


@pytest.fixture
def own_glyph(tmp_path):
    def load(picture, name="Mine é.PNG"):
        folder = tmp_path / name
        shutil.copytree(ROOT / "assets/glyphs", folder, ignore=shutil.ignore_patterns("x"))
        (folder / "x").mkdir()
        (folder / "x" / ".DS_Store").write_text("not a picture")
        picture.save(folder / "x" / name)
        return load_glyphs(folder, CLASSIC).x[0].astype(int)

    return load


@pytest.mark.parametrize(
    ("picture", "name"),
    [
        (cross("RGBA", (0, 0, 0, 0), "black"), "transparent.png"),
        (cross("RGB", (200, 195, 180), "navy", (900, 1400)), "photo.JPG"),
        (cross("L", 255, 170), "pencil.bmp"),
        (ImageOps.invert(cross("L", 255, 0)), "chalk.png"),
    ],
)
def test_a_users_glyph_just_works(own_glyph, picture, name):
    clean = own_glyph(cross("L", 255, 0))
    assert clean[2, 2] == 0 and clean[0, 2] > 240 and clean[0, 0] < 150
    assert np.abs(own_glyph(picture, name) - clean).max() < 25


def test_a_blank_glyph_is_refused(own_glyph):
    with pytest.raises(InputError, match="blank"):
        own_glyph(Image.new("L", (50, 50), 255))


def as_saved(ink, style):
    """`ink` is 255 on the stroke."""
    if style in ("white on transparent", "black on transparent"):
        picture = Image.new("RGBA", ink.size, style.split()[0])
        picture.putalpha(ink)
        return picture
    return ink if style == "light on dark" else ImageOps.invert(ink)


STYLES = ["light on dark", "white on transparent", "black on transparent"]
SIZES = {"x": (5, 5), "o": (5, 5), "horizontal": (2, 28), "vertical": (28, 2)}


def read(tmp_path, picture, pool):
    picture.save(tmp_path / "glyph.png")
    return read_glyph(tmp_path / "glyph.png", pool, *SIZES[pool]).astype(int)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("pool", SIZES)
def test_a_glyph_at_scale_is_the_same_in_any_colours(tmp_path, glyphs, pool, style):
    for glyph in getattr(glyphs, pool):
        if style == "light on dark" and pool not in "xo":
            # The negative of a line that fills half its width is a line too. Only a thick one can be told.
            glyph = np.where(np.arange(56).reshape(glyph.shape) % 5, 0, 255).astype(np.uint8)
        assert np.abs(read(tmp_path, as_saved(Image.fromarray(255 - glyph), style), pool) - glyph).max() <= 1


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("pen", [6, 20])
@pytest.mark.parametrize("pool", SIZES)
def test_a_glyph_that_touches_the_edge_is_the_same_in_any_colours(tmp_path, pool, pen, style):
    ink = Image.new("L", (100, 100))
    if pool == "o":
        ImageDraw.Draw(ink).ellipse((0, 0, 99, 99), outline=255, width=pen)
    strokes = {"x": [(0, 0, 99, 99), (99, 0, 0, 99)], "horizontal": [(0, 45, 99, 55)], "vertical": [(45, 0, 55, 99)]}
    for ends in strokes.get(pool, []):
        ImageDraw.Draw(ink).line(ends, 255, pen)
    clean = read(tmp_path, as_saved(ImageOps.expand(ink, 30), "dark on light"), pool)
    for each in ("dark on light", style):
        assert np.abs(read(tmp_path, as_saved(ink, each), pool) - clean).max() <= 1


@pytest.mark.parametrize(
    ("pool", "rows"),
    [
        ("x", "..#.. ..#.. ##### ..#.. ..#.."),
        ("o", ".###. ##### ##### ##### .###."),
        ("o", "..... .###. .#.#. .###. ....."),
    ],
)
def test_another_dark_symbol_at_scale_stays_dark(tmp_path, pool, rows):
    glyph = np.array([[255 * (pixel == ".") for pixel in row] for row in rows.split()], np.uint8)
    assert (read(tmp_path, Image.fromarray(glyph), pool) == glyph).all()


@pytest.mark.parametrize("size", [(5, 5), (50, 50)])
@pytest.mark.parametrize("colour", [(0, 0, 0, 0), (255, 255, 255, 0)])
def test_a_wholly_transparent_glyph_is_refused(own_glyph, size, colour):
    with pytest.raises(InputError, match="blank"):
        own_glyph(Image.new("RGBA", size, colour))


def test_huge_weights_mean_what_small_ones_do():
    huge, small = (Heatmap(tiles=[weight, weight], lines=[1]) for weight in (1e308, 1))
    np.testing.assert_equal(
        *(render(CLASSIC, from_text("XO" * 4 + "X"), BLOCKS, each, CLEAN, 0) for each in (huge, small))
    )


def test_paler_ink_and_other_corners(draw):
    usual, pale = (draw(max_positions=20, ink=ink).main.images for ink in (1, 0.5))
    assert np.abs((255 - usual) / 2 - (255 - pale)).max() <= 0.5
    (image,) = render(CLASSIC, from_text("....X...."), BLOCKS, UNSHIFTED, CLEAN, 0, corners=[3, 14, 23])
    (plain,) = render(CLASSIC, from_text("........."), BLOCKS, UNSHIFTED, CLEAN, 0)
    assert np.argwhere(image != plain).min(axis=0).tolist() == [14, 14]
    with pytest.raises(InputError, match="render.mark_corners = .* within 4 pixels"):
        draw(mark_corners=[3, 15, 23])
