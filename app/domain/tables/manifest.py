"""The files by which an export says whether it is whole. The export writes them; the analysis reads them."""

from pydantic import BaseModel, JsonValue

MANIFEST = "manifest.json"
UNFINISHED = "UNFINISHED.txt"
# In the manifest. Raise it when a new export corrects values that an older one has.
CORRECTIONS = 1

Facts = dict[str, JsonValue]


class FixedTests(BaseModel):
    """What a version had fixed about its tests. `number` is None for a study that is no frozen version."""

    number: int | None = None
    # By a hypothesis's id, all that decides its result.
    hypotheses: dict[str, Facts] = {}
    # What decides the results of them all.
    rules: Facts = {}
    # It is newer than any version that the export's filters keep.
    is_left_out: bool = False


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
