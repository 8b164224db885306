"""Opening users' pictures."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from tictac.core.errors import InputError

MAX_MEGAPIXELS = 120
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "HEIF", "GIF", "TIFF")

register_heif_opener()
# Pillow's own guard starts below our limit; open_picture applies ours before decoding.
Image.MAX_IMAGE_PIXELS = None


def open_picture(
    source: Path | BinaryIO, name: str, enough: int | None = None, *, keep_transparency: bool = False
) -> Image.Image:
    """An upright 8-bit RGB picture, with any transparent ground filled to contrast with the ink.

    A JPEG may be decoded at a smaller scale, which is quicker, if both sides keep `enough` pixels.
    With `keep_transparency`, a picture that has any comes as RGBA instead.
    """
    try:
        with Image.open(source, formats=FORMATS) as picture:
            megapixels = picture.width * picture.height / 1e6
            if megapixels > MAX_MEGAPIXELS:
                raise InputError(f"{name}: {megapixels:.1f} megapixels; the limit is {MAX_MEGAPIXELS}")
            if enough:
                picture.draft(None, (enough, enough))
            return _to_rgb(ImageOps.exif_transpose(picture), keep_transparency)
    except InputError:
        raise
    except Image.UnidentifiedImageError:
        raise InputError(f"{name}: not a picture in a known format ({', '.join(FORMATS)})") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise InputError(f"{name}: cannot be read: {reason}") from None


def _to_rgb(picture: Image.Image, keep_transparency: bool) -> Image.Image:
    if picture.mode.startswith(("I", "F")):
        # Pillow would clip deep greys at 255 instead of scaling them.
        levels = np.asarray(picture, np.float32).clip(0)
        picture = Image.fromarray((levels * (255 / (levels.max() or 1))).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    if keep_transparency:
        return picture
    visible = picture.convert("L").histogram(picture.getchannel("A"))
    ground = "white" if any(visible[:200]) else "black"
    return Image.alpha_composite(Image.new("RGBA", picture.size, ground), picture).convert("RGB")
