import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.studies import preset


@pytest.fixture
def draft(installation):
    """Creates the study `test` from the preset, and gives a function that reads its draft."""
    create_study(installation, preset(), "test")
    return lambda: draft_of(installation, "test")
