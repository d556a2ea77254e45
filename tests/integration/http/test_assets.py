"""Static files."""

import gzip
import re

from app.paths import data_folder


def test_static_files_are_compressed_and_cached_under_their_own_edition_only(client):
    address = re.search(r'"(/static/[^"]+/base.css)"', client.get("/").text)[1]
    plain, packed = client.get(address), client.get(address, headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.data) == plain.data == (data_folder("static") / "base.css").read_bytes()
    assert "immutable" in packed.headers["Cache-Control"]
    assert "Accept-Encoding" in packed.headers["Vary"]
    assert client.get("/static/other/base.css").headers["Cache-Control"] == "no-store"
    assert client.get(address.replace("base.css", "..%2Fconfig.py")).status_code == 404
