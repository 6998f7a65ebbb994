"""The pictures behind maps. Each is drawn afresh, so nothing but its pixels is kept."""

import io
import warnings
from hashlib import sha256

from PIL import Image, ImageOps

from campaigns.models import Picture
from rules.malformed import Malformed
from rules.values import Frozen

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
MOST_PIXELS = 50_000_000
LONGEST_SIDE = 3000  # As it is kept, since every phone must fetch it.
CONTENT_TYPE = "image/webp"


class KeptPicture(Frozen):
    hash: str
    width: int
    height: int


def keep(file: bytes) -> KeptPicture:
    picture, kept = _read(file), io.BytesIO()
    picture.save(kept, "WEBP", quality=82, method=2)
    digest = sha256(kept.getvalue()).hexdigest()
    Picture.objects.get_or_create(hash=digest, defaults={"content": kept.getvalue()})
    return KeptPicture(hash=digest, width=picture.width, height=picture.height)


def _read(file: bytes) -> Image.Image:
    too_large = Malformed.at(
        "file", f"this picture is over the limit of {MOST_PIXELS:,} pixels; make it smaller"
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(file), formats=FORMATS) as picture,
        ):
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        why = "an SVG can hold scripts" if b"<svg" in file[:2000] else "this is no picture, or is damaged"
        raise Malformed.at("file", f"{why}; save it as PNG or JPEG") from None
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return upright
