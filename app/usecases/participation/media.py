"""Reads a stored media file for a browser, a part at a time."""

import io

from app.storage.queries import media
from app.usecases.installation import Installation


class StoredFile(io.RawIOBase):
    """A file in the database. Between reads it holds no connection, however slow the browser is."""

    def __init__(self, installation: Installation, row: media.FileRow) -> None:
        self._db = installation.db
        self._id = row.id
        self._position = 0
        self.size = row.size

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        self._position = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self.size}[
            whence
        ] + offset
        return self._position

    def read(self, size: int = media.PART_BYTES, /) -> bytes:
        """Reads no further than the end of a part. A file that is removed meanwhile ends early."""
        if self._position >= self.size:
            return b""
        number, start = divmod(self._position, media.PART_BYTES)
        with self._db.quick_read() as db:
            part = media.part(db, self._id, number) or b""
        data = part[start : start + size]
        self._position += len(data)
        return data


def open_stored(installation: Installation, stored_name: str) -> StoredFile | None:
    with installation.db.quick_read() as db:
        row = media.find(db, stored_name)
    return StoredFile(installation, row) if row else None
