"""The files by which an export says whether it is whole. The export writes them; the analysis reads them."""

from pydantic import BaseModel, JsonValue

from app.domain.study.hypotheses.record import FixedTests

MANIFEST = "manifest.json"
UNFINISHED = "UNFINISHED.txt"
# In the manifest. Raise it when a new export corrects values that an older one has.
CORRECTIONS = 1


class ListedFile(BaseModel):
    rows: int | None = None
    sha256: str | None = None


class Manifest(BaseModel):
    """The part of a manifest that Planlab reads back."""

    corrections: int = 0
    filters: dict[str, JsonValue] = {}
    files: dict[str, ListedFile] = {}
    # From the version of the first participant on. None if no version has a hypothesis.
    hypotheses: list[FixedTests] | None = None
