"""The text that a study's model calls share. It is stored once, and prompts are packed against it."""

import hashlib
import zlib

from sqlalchemy import Connection, bindparam, select

from app.storage.queries.upserts import add_if_new
from app.storage.tables import call_parts, storable

_TEXT = select(call_parts.c.text).filter_by(study_id=bindparam("study"), digest=bindparam("digest"))


def keep(db: Connection, study_id: int, *texts: str) -> list[str]:
    """Stores those of the texts that the study does not have yet, and gives the digests of all."""
    digests = [hashlib.sha256(text.encode()).hexdigest()[:24] for text in texts]
    rows = [
        {"study_id": study_id, "digest": digest, "text": text}
        for digest, text in zip(digests, texts, strict=True)
    ]
    db.execute(add_if_new(db.dialect.name, call_parts), rows)
    return digests


def text_of(db: Connection, study_id: int, digest: str) -> str:
    """The text that a column of `llm_calls` names."""
    return str(db.execute(_TEXT, {"study": study_id, "digest": digest}).scalar_one())


def packed(prompt: str, common: str) -> bytes:
    packer = zlib.compressobj(zdict=_dictionary(common))
    return packer.compress(prompt.encode()) + packer.flush()


def unpacked(prompt: bytes, common: str) -> str:
    return zlib.decompressobj(zdict=_dictionary(common)).decompress(prompt).decode()


def _dictionary(common: str) -> bytes:
    # It has to be the same once PostgreSQL has stored the text.
    return storable(common).encode()
