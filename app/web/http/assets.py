"""The static files: compressed once, and cached for good under an address that changes with them."""

import gzip
import hashlib

from flask import Flask, Response, abort, request

from app.paths import data_folder

# Windows's registry can name a wrong type for scripts, so `mimetypes` is not asked.
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def register(app: Flask) -> None:
    plain = {
        file.name: file.read_bytes()
        for file in sorted(data_folder("static").iterdir())
        if file.suffix[1:] in _TYPES
    }
    packed = {name: gzip.compress(content, mtime=0) for name, content in plain.items()}
    # It names a folder, so the modules that a script imports get it too.
    current = hashlib.sha256(b"".join(plain.values())).hexdigest()[:12]
    app.jinja_env.globals["static"] = f"/static/{current}"

    @app.get("/static/<edition>/<name>", endpoint="static")
    def send(edition: str, name: str) -> Response:
        if name not in plain:
            abort(404)
        headers = {"Vary": "Accept-Encoding"}
        # During an upgrade, another server's page may ask for its own edition.
        if edition == current:
            headers["Cache-Control"] = "public, max-age=31536000, immutable"
        if zipped := bool(request.accept_encodings["gzip"]):
            headers["Content-Encoding"] = "gzip"
        return Response((packed if zipped else plain)[name], 200, headers, _TYPES[name.rpartition(".")[2]])
