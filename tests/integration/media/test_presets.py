"""A study that is based on a preset has that preset's pictures."""

import io

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.media.intake import taking_in
from app.usecases.authoring.media.loading import preset_with_media, uploaded_study
from tests.support.media import picture, study_text

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
BASED, PICTURE = "based_on: inbox\ntitle: Mine", "media/inbox.png"


def test_they_come_with_a_file_or_an_upload_unless_it_has_its_own(create, installation):
    with taking_in(installation) as intake:
        presets = preset_with_media(intake, "inbox").media
        assert uploaded_study(intake, "s.yaml", io.BytesIO(BASED.encode()), {}).media == presets
    create({"s.yaml": BASED}, "bare")
    create({"s.yaml": BASED, PICTURE: picture("red")}, "own")
    assert draft_of(installation, "bare").media == presets
    assert draft_of(installation, "own").media[PICTURE] != presets[PICTURE]


def test_no_other_study_gets_them(create, installation):
    create({"s.yaml": study_text(f"![Mine]({PICTURE})")}, opens=False)
    assert not draft_of(installation, "test").media
