"""Tells by its content what a supplied file is, and refuses one that a study cannot show."""

import hashlib
import io

import filetype
from PIL import Image

from app.domain.base import Refused
from app.domain.media.formats import (
    FORMATS,
    FORMATS_IN_WORDS,
    MAX_FILE_BYTES,
    MAX_FILES,
    MAX_MEDIA_BYTES,
    MAX_PICTURE_BYTES,
    MAX_PICTURE_PIXELS,
    MEGABYTE,
)

# These are variants that browsers show as they do the plain format.
_PLAIN_FORMATS = {"apng": "png", "m4v": "mp4"}
_PICTURE_READERS = ("PNG", "JPEG", "GIF", "WEBP")


def check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refused(
            f"{name} is too large. A picture can have {MAX_PICTURE_BYTES // MEGABYTE} MB,"
            f" and audio or video {MAX_FILE_BYTES // MEGABYTE} MB."
        )


def check_count(files: int) -> None:
    if files > MAX_FILES:
        raise Refused(f"A study can have at most {MAX_FILES} media files.")


def check_total_size(size: int) -> None:
    if size > MAX_MEDIA_BYTES:
        raise Refused(
            f"The study's media would take {size / MEGABYTE:,.1f} MB,"
            f" and the limit is {MAX_MEDIA_BYTES // MEGABYTE} MB."
        )


def stored_name_for(name: str, content: bytes) -> str:
    """The name under which this content is stored. `name` serves only for messages."""
    check_file_size(name, len(content))
    ending = _format_of(name, content)
    if FORMATS[ending].kind == "picture":
        _check_picture(name, content)
    return f"{hashlib.sha256(content).hexdigest()}.{ending}"


def _format_of(name: str, content: bytes) -> str:
    if not content:
        raise Refused(f"{name} is empty.")
    # Audio is asked for first, since an M4A file also passes for MP4 video.
    found = filetype.audio_match(content) or filetype.guess(content)
    if found:
        ending: str = _PLAIN_FORMATS.get(found.extension, found.extension)
        if ending not in FORMATS:
            raise Refused(f"{name} is in the format {ending.upper()}. A study can show {FORMATS_IN_WORDS}.")
        return ending
    if b"<svg" in content[:4096].lower():
        raise Refused(f"{name} is an SVG drawing, which can run script. Save it as a PNG picture.")
    raise Refused(
        f"The content of {name} is no picture, audio or video. A study can show {FORMATS_IN_WORDS}."
    )


def _check_picture(name: str, content: bytes) -> None:
    if len(content) > MAX_PICTURE_BYTES:
        raise Refused(f"{name} is too large. A picture can have {MAX_PICTURE_BYTES // MEGABYTE} MB.")
    too_many_pixels = Refused(f"{name} has more than {MAX_PICTURE_PIXELS:,} pixels. Scale it down.")
    try:
        with Image.open(io.BytesIO(content), formats=_PICTURE_READERS) as picture:
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise too_many_pixels
            # A JPEG is then read at an eighth of its size, which finds the same damage.
            picture.draft(None, (1, 1))
            picture.load()
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_many_pixels from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise Refused(f"{name} is a damaged or incomplete picture. Save it again.") from None
