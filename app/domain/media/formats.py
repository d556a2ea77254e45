"""The formats that a study can show, their limits, and the name under which a file is stored."""

import re
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator

MEGABYTE = 1_000_000
MAX_PICTURE_BYTES = 10 * MEGABYTE
MAX_PICTURE_PIXELS = 50_000_000
MAX_FILE_BYTES = 50 * MEGABYTE
MAX_MEDIA_BYTES = 200 * MEGABYTE
MAX_FILES = 500
# Where an export has its media, under their stored names.
EXPORT_FOLDER = "media"


class Format(NamedTuple):
    kind: Literal["picture", "audio", "video"]
    media_type: str


# SVG is left out: opened on its own, such as from an export, it can run script.
FORMATS = {
    "png": Format("picture", "image/png"),
    "jpg": Format("picture", "image/jpeg"),
    "gif": Format("picture", "image/gif"),
    "webp": Format("picture", "image/webp"),
    "mp3": Format("audio", "audio/mpeg"),
    "m4a": Format("audio", "audio/mp4"),
    "wav": Format("audio", "audio/wav"),
    "ogg": Format("audio", "audio/ogg"),
    "flac": Format("audio", "audio/flac"),
    "mp4": Format("video", "video/mp4"),
    "webm": Format("video", "video/webm"),
}
FORMATS_IN_WORDS = "PNG, JPEG, GIF or WebP pictures; MP3, M4A, WAV, Ogg or FLAC audio; MP4 or WebM video"
_STORED_NAME = re.compile(rf"[0-9a-f]{{64}}\.({'|'.join(FORMATS)})")


def is_stored_name(name: str) -> bool:
    return bool(_STORED_NAME.fullmatch(name))


def _check_stored_name(name: str) -> str:
    if not is_stored_name(name):
        raise ValueError("Planlab fills this in; leave it out, and put the file beside the study file")
    return name


# The SHA-256 of a file's content, with the ending of its format. It hides what the file was called.
StoredName = Annotated[str, AfterValidator(_check_stored_name)]


def format_of(stored_name: str) -> Format:
    return FORMATS[stored_name.rpartition(".")[2]]
