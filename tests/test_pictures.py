"""Pictures as programs save them."""

import json

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageOps, PngImagePlugin

from tests.photo.pictures import BOARD, drawing
from tests.support import tictac
from tictac.core.errors import InputError
from tictac.core.pictures import open_picture
from tictac.dataset.glyph_picture import read_glyph

PIXELS = np.random.default_rng(0).integers(256, size=(30, 50), dtype=np.uint8)
# What each orientation asks a viewer to do with the stored pixels.
UPRIGHT = {
    1: PIXELS,
    2: PIXELS[:, ::-1],
    3: PIXELS[::-1, ::-1],
    4: PIXELS[::-1],
    5: PIXELS.T,
    6: PIXELS.T[:, ::-1],
    7: PIXELS.T[::-1, ::-1],
    8: PIXELS.T[::-1],
}


@pytest.mark.parametrize("name", ["a.tif", "a.png"])
@pytest.mark.parametrize("orientation", UPRIGHT)
def test_every_orientation_comes_out_upright(tmp_path, name, orientation):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = orientation
    Image.fromarray(PIXELS).save(path := tmp_path / name, exif=exif)
    np.testing.assert_equal(np.asarray(open_picture(path, name))[..., 0], UPRIGHT[orientation])


def test_much_metadata_is_no_fault(tmp_path):
    (notes := PngImagePlugin.PngInfo()).add_text("project", "a" * 3 * 10**6, zip=True)
    Image.fromarray(PIXELS).save(path := tmp_path / "a.png", pnginfo=notes)
    np.testing.assert_equal(np.asarray(open_picture(path, "a"))[..., 0], PIXELS)


@pytest.mark.parametrize("name", ["game.gif", "game.png", "game.webp", "game.tif"])
def test_a_game_is_not_judged_by_its_first_frame(tmp_path, name):
    drawing("." * 9).save(path := tmp_path / name, save_all=True, append_images=[drawing()])
    with pytest.raises(InputError, match="several frames"):
        open_picture(path, name)


def test_a_folders_pictures_are_known_by_their_contents_and_their_names_stay_text(tmp_path):
    for name in ("a.jfif", "b", "c\x1b[2J.jpg"):
        drawing().save(tmp_path / name, "JPEG")
    (tmp_path / "d\x1b[2J.png").write_text("damaged")
    (tmp_path / "notes.txt").write_text("no picture")
    done = tictac("judge", tmp_path, check=False)
    assert done.stdout.count("With perfect play") == 3 and "no pictures: notes.txt" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr and "c\\x1b[2J.jpg" in done.stdout and "d\\x1b" in done.stderr
    assert json.loads(tictac("judge", tmp_path / "b", "--json").stdout)["board"] == BOARD


@pytest.mark.parametrize("negative", [False, True])
@pytest.mark.parametrize("frames", [[255], [0], [0, 255], [255, 0, 255]], ids=str)
@pytest.mark.parametrize("pool", ["x", "o"])
def test_a_frame_is_no_part_of_a_glyph(tmp_path, pool, frames, negative):
    picture = Image.new("L", (60, 60), 255)
    if pool == "o":
        ImageDraw.Draw(picture).ellipse((12, 12, 47, 47), outline=0, width=5)
    for ends in [(12, 12, 47, 47), (47, 12, 12, 47)] * (pool == "x"):
        ImageDraw.Draw(picture).line(ends, 0, 5)
    picture.save(tmp_path / "plain.png")
    for tone in frames:
        picture = ImageOps.expand(picture, 3, tone)
    (ImageOps.invert(picture) if negative else picture).save(tmp_path / "framed.png")
    np.testing.assert_equal(*(read_glyph(tmp_path / name, pool, 5, 5) for name in ("framed.png", "plain.png")))
