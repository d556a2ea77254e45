import struct
import zlib

import pytest

from app.domain.base import Refused
from app.usecases.authoring.media.checking import stored_name_for
from tests.support.media import VIDEO, picture, sound


def claiming_to_be(width, height):
    """A PNG file whose header gives this size."""
    content = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


def test_the_content_tells_the_format_whatever_the_name():
    contents = {"jpg": picture(format="JPEG"), "gif": picture(format="GIF"), "webp": picture(format="WEBP")}
    for ending, content in (contents | {"png": picture(), "wav": sound(), "webm": VIDEO}).items():
        assert stored_name_for("page.html", content).endswith(f".{ending}")


REFUSED = {
    "is empty": lambda: b"",
    "is no picture, audio or video": lambda: b"<html><script>alert(1)</script>",
    "is an SVG drawing": lambda: b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>',
    "is in the format PDF": lambda: b"%PDF-1.7\n",
    "is a damaged": lambda: picture()[:8] + b"<script>alert(1)</script>",
    "incomplete picture": lambda: picture(format="JPEG", size=(200, 200))[:-200],
    "more than 50,000,000 pixels": lambda: claiming_to_be(8_000, 8_000),
    "pixels. Scale it down": lambda: claiming_to_be(10_000, 10_000),
    "Scale it down": lambda: claiming_to_be(100_000, 100_000),
    "A picture can have 10 MB": lambda: picture() + bytes(10_000_000),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_file_that_cannot_be_shown_is_refused_with_its_cause(reason):
    with pytest.raises(Refused, match=reason):
        stored_name_for("cat.png", REFUSED[reason]())
