"""Opening users' pictures."""

import math
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext, suppress
from io import SEEK_END
from itertools import product
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pi_heif import register_heif_opener
from PIL import ExifTags, Image, ImageColor, ImageOps, PngImagePlugin

from tictac.core.errors import InputError

MAX_MEGAPIXELS = 120
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "HEIF", "AVIF", "GIF", "TIFF")

_TILE = 256  # pixels of the result that are converted at a time
_GROUNDS = ("white", "black", "grey", "steelblue")
_VISIBLE = 60  # levels by which ink must differ from its ground, in some channel

register_heif_opener()
# Pillow refuses at twice this, and asks before every allocation, even of a frame that is larger than its picture.
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 10**6 // 2
# Editors keep whole projects in one chunk of text. The limit on all chunks together still holds.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def open_picture(
    source: Path | BinaryIO,
    name: str,
    enough: int | None = None,
    *,
    keep_transparency: bool = False,
    limits: Mapping[str, int] | None = None,
) -> Image.Image:
    """An upright 8-bit RGB picture, with any transparent ground filled to contrast with the ink.

    It is shrunk by a whole factor, as long as both sides keep `enough` pixels; a very long one is shrunk further.
    With `keep_transparency`, a picture that has any comes as RGBA instead.
    `limits` has the most megapixels of any format that is to have fewer than the others.
    """
    try:
        # Given a path, Pillow maps an uncompressed file into memory, and then gets a TIFF on its side wrong.
        with (
            source.open("rb") if isinstance(source, Path) else nullcontext(source) as file,
            Image.open(file, formats=FORMATS) as original,
        ):
            if _has_several_frames(original):
                raise InputError(f"{name}: has several frames or pages; save the one that is to be read on its own")
            limit = (limits or {}).get(str(original.format), MAX_MEGAPIXELS)
            if original.width * original.height > limit * 10**6:
                raise InputError(f"{name}: larger than the limit of {limit} megapixels for {original.format}")
            if enough:
                original.draft(None, (enough, enough))  # JPEG can decode at a smaller scale, which is quicker
            original.load()
            picture = _upright(_shrunk(original, enough), original)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{name}: larger than the limit of {MAX_MEGAPIXELS} megapixels") from None
    except Image.UnidentifiedImageError:
        if not (source.stat().st_size if isinstance(source, Path) else source.seek(0, SEEK_END)):
            raise InputError(f"{name}: the file is empty") from None
        raise InputError(f"{name}: not a picture in a known format ({', '.join(FORMATS)})") from None
    except Exception as error:  # a damaged file makes the decoders raise errors of any type
        reason = getattr(error, "strerror", None) or " ".join(str(error).split()) or "it is damaged"
        raise InputError(f"{name}: cannot be read: {reason}") from None
    return picture if keep_transparency or picture.mode == "RGB" else _on_a_ground(picture)


def is_picture(path: Path) -> bool:
    with suppress(Exception):  # a decoder may raise anything
        if path.is_file():
            Image.open(path, formats=FORMATS).close()
            return True
    return False


def _has_several_frames(picture: Image.Image) -> bool:
    """The further images of a JPEG or a HEIC are previews and depth maps, and so may a TIFF's second one be."""
    if picture.format in ("MPO", "HEIF") or not getattr(picture, "is_animated", False):
        return False
    if picture.format != "TIFF":
        return True
    picture.seek(1)
    is_preview = picture.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1
    picture.seek(0)
    return not is_preview


def _shrunk(original: Image.Image, enough: int | None) -> Image.Image:
    """As RGB or RGBA. Tile by tile, since each copy of a large picture would take half a gigabyte."""
    width, height = original.size
    factor = max(1, min(width, height) // enough, math.isqrt(width * height) // (2 * enough)) if enough else 1
    mode = "RGBA" if original.has_transparency_data else "RGB"
    picture, eight_bit = Image.new(mode, (-(-width // factor), -(-height // factor))), _to_eight_bits(original)
    for (left, top), tile in _tiles(original, _TILE * factor):
        picture.paste(eight_bit(tile).convert(mode).reduce(factor), (left // factor, top // factor))
    return picture


def _tiles(picture: Image.Image, side: int) -> Iterator[tuple[tuple[int, int], Image.Image]]:
    width, height = picture.size
    for left, top in product(range(0, width, side), range(0, height, side)):
        yield (left, top), picture.crop((left, top, min(left + side, width), min(top + side, height)))


def _to_eight_bits(original: Image.Image) -> Callable[[Image.Image], Image.Image]:
    """Pillow would clip deep greys at 255 instead of scaling them."""
    if not original.mode.startswith(("I", "F")):
        return lambda tile: tile
    brightest = max(float(np.nanmax(np.asarray(tile))) for _, tile in _tiles(original, _TILE)) or 1
    return lambda tile: Image.fromarray((np.asarray(tile, np.float32) * (255 / brightest)).clip(0).astype(np.uint8))


def _upright(picture: Image.Image, original: Image.Image) -> Image.Image:
    """Only the orientation is taken over. Pillow would write all of the EXIF again, and fail on any faulty tag."""
    with suppress(Exception):  # without its notes it is still a picture
        picture.getexif()[ExifTags.Base.Orientation] = int(original.getexif()[ExifTags.Base.Orientation])
    return ImageOps.exif_transpose(picture)


def _on_a_ground(picture: Image.Image) -> Image.Image:
    """The first of the grounds that hides the least ink."""
    pixels = np.asarray(picture).reshape(-1, 4)
    ink = pixels[pixels[:, 3] >= pixels[:, 3].max() / 2, :3].astype(np.int16)
    ground = min(_GROUNDS, key=lambda name: (np.abs(ink - ImageColor.getrgb(name)).max(axis=1) < _VISIBLE).sum())
    return Image.alpha_composite(Image.new("RGBA", picture.size, ground), picture).convert("RGB")
