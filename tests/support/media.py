"""Small real pictures, audio and video, and studies that show them."""

import base64
import hashlib
import io
import random
import re
import wave
import zipfile

from PIL import Image
from sqlalchemy import func, select

from app.storage.tables import media_files, media_parts

# Four seconds of one colour, as VP8 in WebM.
VIDEO = base64.b64decode(
    "GkXfo59ChoEBQveBAULygQRC84EIQoKEd2VibUKHgQJChYECGFOAZwEAAAAAAAKvEU2bdLpNu4tTq4QVSalmU6yBoU27i1OrhBZU"
    "rmtTrIHWTbuMU6uEElTDZ1OsggEyTbuMU6uEHFO7a1OsggKZ7AEAAAAAAABZAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
    "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAVSalmsCrXsYMPQkBNgIxM"
    "YXZmNjMuMS4xMDJXQYxMYXZmNjMuMS4xMDJEiYhAr0AAAAAAABZUrmvXrgEAAAAAAABO14EBc8WIB+tY6dAhppycgQAitZyDdW5k"
    "iIEAhoVWX1ZQOIOBASPjg4QdzWUA4JCwgSC6gRiagQJVsIRVuYEBVe6BAOwBAAAAAAAAAgAAElTDZ/pzc59jwIBnyJlFo4dFTkNP"
    "REVSRIeMTGF2ZjYzLjEuMTAyc3PVY8CLY8WIB+tY6dAhppxnyKBFo4dFTkNPREVSRIeTTGF2YzYzLjEuMTAyIGxpYnZweGfIoUWj"
    "iERVUkFUSU9ORIeTMDA6MDA6MDQuMDAwMDAwMDAwAB9DtnVA4ueBAKO8gQAAgNACAJ0BKiAAGAAARwiFhYiFhIgCAgJ1qgP4Aggh"
    "KZ5w/vtol/89M15g/yc//bkf7cj/bkf/tsIAo5WBAfQAsQEABRCsABgAGFgv9AAIcACjlYED6ACxAQAFEKwAGAAYWC/0AAhwAKOV"
    "gQXcALEBAAUQrAAYABhYL/QACHAAo5WBB9AAsQEABRCsABgAGFgv9AAIcACjlYEJxACxAQAFEKwAGAAYWC/0AAhwAKOVgQu4ALEB"
    "AAUQrAAYABhYL/QACHAAo5WBDawAsQEABRAQFGAAYWC/0AAhwAAcU7trkbuPs4EAt4r3gQHxggGx8IED"
)


def picture(colour="red", format="PNG", size=(8, 6)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, format)
    return file.getvalue()


def sound(seconds=0.01):
    """Noise, so that no stretch of the file is like another. A second takes 88 KB."""
    file = io.BytesIO()
    with wave.open(file, "wb") as opened:
        opened.setparams((1, 2, 44_100, 0, "NONE", ""))
        opened.writeframes(random.Random(seconds).randbytes(2 * int(44_100 * seconds)))
    return file.getvalue()


def study_text(markdown="![A cat](cat.png)", more=""):
    """A study file whose consent and one page both hold this Markdown."""
    quoted = "'" + markdown.replace("'", "''") + "'"
    page = f"{{kind: text, title: Look, sections: [{{text: {quoted}}}]}}"
    return f"title: Cats\nconsent: {quoted}\npages: [{page}]\n{more}"


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def address_of(content, ending="png"):
    return f"/media/{hashlib.sha256(content).hexdigest()}.{ending}"


def shown(client, html):
    """The content of each media file on a page, as a browser would fetch it."""
    return [client.get(address).data for address in re.findall(r'src="(/media/[^"]+)"', html)]


def stored_counts(installation):
    """How many files and how many parts the database holds."""
    with installation.db.read() as db:
        return tuple(
            db.scalar(select(func.count()).select_from(table)) for table in (media_files, media_parts)
        )
