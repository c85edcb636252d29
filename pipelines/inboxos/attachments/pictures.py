"""Tells logos from pictures, and pictures of documents from photos."""

import re
import warnings
from bisect import bisect
from io import BytesIO
from itertools import accumulate, product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 80_000_000

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP")  # Pillow would hand others to outside programs.
_SIGNATURE_NAME = re.compile(r"(?i)(?:image\d{3}|outlook-[^.]*|~wrd\d+|(?:.*[\W_])?(?:logo|spacer))\.\w+")
_TILE = 32
_SAMPLE = 1400  # The side of a square with as many pixels as are looked at.
_PRINT_SHARE = 0.08


def open_picture(data: bytes) -> "Image":
    """Raises ValueError if it is no picture, or too large. The pixels are not decoded yet."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(data), formats=_FORMATS)
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError("not a readable picture") from error
    if picture.width * picture.height > MAX_PIXELS:
        raise ValueError("too many pixels")
    return picture


def on_white(picture: "Image") -> "Image":
    """The picture in shades of grey, as it would be printed."""
    from PIL import Image

    if picture.mode.startswith("I"):
        return picture.convert("I").point(lambda value: value * (1 / 256)).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    shades, paper = picture.convert("RGBA").convert("LA"), Image.new("L", picture.size, 255)
    paper.paste(shades.getchannel("L"), mask=shades.getchannel("A"))
    return paper


def is_decoration(name: str, data: bytes, *, embedded: bool) -> bool:
    """A tracking pixel, or a logo, icon or banner shown in the body. A pasted receipt is none of these."""
    embedded = embedded or bool(_SIGNATURE_NAME.fullmatch(name[-100:]))
    try:
        width, height = open_picture(data).size
    except ValueError:
        return embedded and len(data) < 50_000
    if min(width, height) <= 8:
        return True
    if not embedded:
        return False
    if min(width, height) < 200:
        return True
    is_photo_sized = (min(width, height) >= 700 and width < 2 * height) or width * height > 4_000_000
    return not is_photo_sized and _print_tiles(data) < 24


def looks_like_document(data: bytes) -> bool:
    """It errs towards yes: a wasted OCR call costs seconds, and a missed receipt costs a row."""
    return _print_tiles(data) >= 3


def _print_tiles(data: bytes) -> int:
    """How many small squares show strokes on an even ground, at whichever scale shows most."""
    try:
        picture = open_picture(data)
        scale = min(1, _SAMPLE / (picture.width * picture.height) ** 0.5)
        size = max(1, int(picture.width * scale)), max(1, int(picture.height * scale))
        picture.draft("L", size)
        shades = on_white(picture).resize(size, reducing_gap=2)
    except (OSError, ValueError, SyntaxError):  # Pillow's word for a damaged PNG is SyntaxError.
        return 0
    return max(_count_print(shades), _count_print(shades.reduce(3)))


def _count_print(shades: "Image") -> int:
    corners = product(range(0, shades.width - _TILE + 1, _TILE), range(0, shades.height - _TILE + 1, _TILE))
    tiles = (shades.crop((x, y, x + _TILE, y + _TILE)) for x, y in corners)
    verdicts = [verdict for verdict in map(_is_print, tiles) if verdict is not None]
    # Among much other detail, a few squares pass by chance.
    return sum(verdicts) if sum(verdicts) >= _PRINT_SHARE * len(verdicts) else 0


def _is_print(tile: "Image") -> bool | None:
    """None for a square with no detail."""
    below = list(accumulate(tile.histogram()))
    dark, ground, light = (bisect(below, _TILE * _TILE * share) for share in (0.02, 0.6, 0.98))
    contrast = max(ground - dark, light - ground)
    if contrast < 40:
        return None
    on_paper = ground >= 100 and light - ground <= contrast / 5
    on_dark_screen = ground - dark <= 1
    if not (on_paper or on_dark_screen):
        return False
    # Letters cross a row of pixels several times; the edge of an object crosses it once.
    threshold = (dark + light) // 2
    pixels = tile.tobytes().translate(bytes(threshold) + b"\1" * (256 - threshold))
    rows = (pixels[start : start + _TILE] for start in range(0, len(pixels), _TILE))
    return sum(row.count(b"\0\1") + row.count(b"\1\0") >= 4 for row in rows) >= 3
