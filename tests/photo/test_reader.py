import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.photo.pictures import BOARD, SEVERAL, drawing, sheet_of_boards
from tictac.app.judging.pictures import read_picture
from tictac.core.errors import InputError
from tictac.core.pictures import open_picture


@pytest.fixture
def read(tmp_path):
    def read(picture, name="board.png", **options):
        picture.save(tmp_path / name, **options)
        return read_picture(tmp_path / name, name)[1]

    return read


@pytest.mark.parametrize(
    ("picture", "name"),
    [
        *((drawing(), name) for name in ("Un été 1.JPG", "a.webp", "a.bmp", "a.gif", "a.tif")),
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


@pytest.mark.parametrize("name", ["board.heic", "board_on_its_side.heic"])
def test_heic(name):
    # Stored, since the library that we use only decodes. They show drawing(); the second has an EXIF orientation.
    assert read_picture(Path(__file__).with_name(name), name)[1].board == BOARD


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tif"])
def test_exif_rotation_is_applied(read, name):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read(drawing().rotate(90, expand=True), name, exif=exif.tobytes()).board == BOARD


@pytest.mark.parametrize("board", [".........", "OOOOOOOOO", "XXXOOO..X"])
def test_it_reads_what_is_drawn_even_if_no_game_leads_there(read, board):
    reading = read(drawing(board))
    assert reading.board == board and reading.confidence > 0.9
    assert len(reading.doubtful_cells) == (0 if reading.sure else 1)  # an unsure reading names its weakest cell
    assert reading.sure or board == "OOOOOOOOO"  # nine rings are much like a pattern lock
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
    with pytest.raises(InputError, match="huge.png: larger than the limit of 120 megapixels"):
        read_picture(path, "huge.png")


def test_a_format_may_have_a_lower_limit():
    Image.new("RGB", (1001, 1000)).save(file := io.BytesIO(), "WEBP", method=0)
    with pytest.raises(InputError, match="a.webp: larger than the limit of 1 megapixels for WEBP"):
        read_picture(io.BytesIO(file.getvalue()), "a.webp", {"WEBP": 1})


def test_a_frame_larger_than_its_gif_is_refused_before_it_is_made(tmp_path, monkeypatch):
    screen, restores_ground = b"GIF89a\1\0\1\0\x80\0\0" + bytes(6), b"!\xf9\4\x08\0\0\0\0"
    frame = b"," + struct.pack("<4H", 0, 0, 24_000, 24_000) + b"\0\2\2D\1\0;"
    (path := tmp_path / "a.gif").write_bytes(screen + restores_ground + frame)
    monkeypatch.setattr(Image.core, "fill", lambda *_: pytest.fail("it made room for the frame"))
    with pytest.raises(InputError, match="limit of 120 megapixels"):
        read_picture(path, "a.gif")


def test_an_exif_tag_of_the_wrong_type_is_no_obstacle(read):
    orientation, resolution_as_text = struct.pack("<HHII", 0x112, 3, 1, 6), struct.pack("<HHI4s", 0x11A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + orientation + resolution_as_text + bytes(4)
    assert read(drawing().rotate(90, expand=True), "a.jpg", exif=exif).board == BOARD


@pytest.mark.filterwarnings("ignore:::PIL")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "TIFF", "BMP", "WEBP"])
def test_a_damaged_file_opens_or_is_refused_by_name(kind):
    drawing().resize((24, 18)).save(whole := io.BytesIO(), kind)
    rng, refused = np.random.default_rng(0), []
    for _ in range(40):
        data = np.frombuffer(whole.getvalue(), np.uint8).copy()
        data[rng.integers(min(len(data), 200), size=3)] = rng.integers(256, size=3)
        try:
            assert open_picture(io.BytesIO(data.tobytes()), "mine", 700).mode == "RGB"
        except InputError as error:
            refused.append(str(error))
    assert refused and all(message.startswith("mine: ") for message in refused)


@pytest.mark.parametrize(("grid", "marks"), [("grey", "white"), ("black", "white"), ("white", "black")])
def test_ink_of_two_colours_on_a_transparent_ground(read, grid, marks):
    picture = drawing(ground=(0, 0, 0, 0), ink=marks, mode="RGBA")
    picture.alpha_composite(drawing("", ground=(0, 0, 0, 0), ink=grid, mode="RGBA"))
    assert read(picture).board == BOARD


def test_several_boards_come_in_reading_order(read):
    reading = read(sheet_of_boards())
    assert [each.board for each in reading.boards] == SEVERAL and reading.board in SEVERAL
    assert [each.board for each in read(drawing()).boards] == [BOARD]
