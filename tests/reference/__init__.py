"""The files under docs/ that are made from the models: the reference of fields, and the schemas."""

from app.usecases.authoring.schema import FILES, schema_text
from tests.reference.page import page
from tests.support.studies import ROOT


def generated():
    """What each file should hold, by its path."""
    schemas = {ROOT / "docs" / "schemas" / f"{file}.json": schema_text(file) for file in FILES}
    return {ROOT / "docs" / "reference.md": page(), **schemas}
