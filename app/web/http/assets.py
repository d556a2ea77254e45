"""The static files: compressed once, and cached for good under an address that changes with them."""

import gzip
import hashlib
from pathlib import Path

from flask import Flask, Response, abort, request

from app.paths import data_folder

# Windows's registry can name a wrong type for scripts, so `mimetypes` is not asked.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".png": "image/png"}


def register(app: Flask) -> None:
    folder = data_folder("static")
    plain = {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in sorted(folder.rglob("*"))
        if file.suffix in _TYPES
    }
    # A picture is compressed already.
    packed = {name: gzip.compress(text, mtime=0) for name, text in plain.items() if not name.endswith(".png")}
    # The edition is a folder in the address, so the modules that a script imports get it too.
    current_edition = hashlib.sha256(b"".join(plain.values())).hexdigest()[:12]
    app.jinja_env.globals["static"] = f"/static/{current_edition}"

    @app.get("/static/<edition>/<path:name>", endpoint="static")
    def send(edition: str, name: str) -> Response:
        if name not in plain:
            abort(404)
        headers = {"Vary": "Accept-Encoding"}
        # During an upgrade, another server's page may ask for its own edition.
        if edition == current_edition:
            headers["Cache-Control"] = "public, max-age=31536000, immutable"
        content = plain[name]
        if name in packed and request.accept_encodings["gzip"]:
            content = packed[name]
            headers["Content-Encoding"] = "gzip"
        return Response(content, headers=headers, mimetype=_TYPES[Path(name).suffix])
