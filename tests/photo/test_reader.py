import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.photo.pictures import BOARD, drawing
from tictac.app.looking import read_picture
from tictac.core.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(picture, name="board.png", **options):
        picture.save(tmp_path / name, **options)
        return read_picture(tmp_path / name, name)[1]

    return read


@pytest.mark.parametrize(
    ("picture", "name"),
    [
        *((drawing(), name) for name in ("Un été 1.JPG", "a.webp", "a.bmp", "a.HEIC")),
        *((drawing().convert(mode), name) for mode, name in (("L", "a.png"), ("P", "a.png"), ("CMYK", "a.jpg"))),
        (Image.fromarray(np.asarray(drawing(ink="grey").convert("L")).astype(np.uint16) * 257), "deep.png"),
        (drawing(ground=(0, 0, 0, 0), mode="RGBA"), "black on nothing.png"),
        (drawing(ground=(255, 255, 255, 0), ink="white", mode="RGBA"), "white on nothing.png"),
        (drawing(ground="darkgreen", ink="white").rotate(30, Image.BICUBIC, fillcolor="brown"), "chalk.jpg"),
        (ImageOps.expand(drawing(), 700, "white"), "small in the frame.png"),
        (drawing().resize((4000, 3000)), "large.jpg"),
        (drawing().resize((120, 93)), "tiny.png"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_kind_of_file_reads_the_same(read, picture, name):
    assert read(picture, name).board == BOARD


@pytest.mark.parametrize("name", ["a.jpg", "a.heic"])
def test_exif_rotation_is_applied(read, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read(drawing().rotate(90, expand=True), name, exif=exif.tobytes()).board == BOARD


@pytest.mark.parametrize("board", [".........", "OOOOOOOOO", "XXXOOO..X"])
def test_it_reads_what_is_drawn_even_if_no_game_leads_there(read, board):
    reading = read(drawing(board))
    assert reading.board == board and reading.sure
    assert reading.crossings == pytest.approx(np.array([[362, 258], [522, 257], [524, 417], [364, 418]]), abs=15)


@pytest.mark.parametrize(
    "picture",
    [
        *(Image.new("RGB", size, "white") for size in ((640, 480), (1, 1), (5000, 3))),
        Image.fromarray(np.random.default_rng(0).integers(256, size=(400, 400, 3), dtype=np.uint8)),
        drawing("XO.X" * 4, cells=4),
        drawing("X..O.." * 6, cells=6),
    ],
)
def test_other_pictures_are_refused(read, picture):
    reading = read(picture)
    assert reading.board is None and 0.5 <= reading.confidence <= 1


def test_a_mark_that_fades_away_is_doubtful_on_the_way(read):
    plain, marked = drawing(), drawing("XO..X.O.X")
    readings = [read(Image.blend(plain, marked, strength)) for strength in np.geomspace(0.01, 0.6, 24)]
    assert (readings[0].board, readings[-1].board) == (BOARD, "XO..X.O.X")
    assert any(reading.doubtful_cells == (8,) and not reading.sure for reading in readings)


def test_a_stroke_through_the_winning_line_changes_nothing(read):
    picture = drawing("XO..XO..X")
    ImageDraw.Draw(picture).line((220, 125, 660, 555), "black", 6)
    assert read(picture).board == "XO..XO..X"


def test_too_large_a_picture_is_refused_from_its_header(tmp_path):
    Image.new("1", (8, 8)).save(path := tmp_path / "huge.png")
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", 11_000, 11_000) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(InputError, match="121.0 megapixels; the limit is 120"):
        read_picture(path, "huge.png")
