"""A step that cannot be undone asks first, and does nothing until it is confirmed."""

import pytest

from app.usecases.authoring.pins.recording import Wanted, record
from app.usecases.authoring.pins.replies import replies_of
from app.usecases.authoring.studies import create_study
from tests.support.fickle import Fickle, pinned_study
from tests.support.stimulus_uploads import QUESTIONS

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]


@pytest.fixture
def edited(installation, admin, model):
    """Records the replies of the study `test`, edits the first, and gives its id."""
    model.otherwise = Fickle()
    create_study(installation, pinned_study(model), "test")
    record(replies_of(installation, "test"), Wanted(), lambda done, total: None)
    question = replies_of(installation, "test").paths[0].exchanges[0].pin.id
    text = "action: create_alarm\narguments:\n  time: 5:55\n  days: [Monday]"
    admin.visit(f"pins/tasks/alarm/{question}").press("save", text=text)
    return question


def test_discarding_recorded_replies_asks_first(installation, admin, edited):
    assert "of which you edited 1" in admin.visit("pins").press("discard").reads
    assert replies_of(installation, "test").recorded
    admin.press("confirm")
    assert not replies_of(installation, "test").recorded


def test_redrawing_over_an_edit_asks_first(admin, edited, monkeypatch):
    started = []
    monkeypatch.setattr(
        "app.web.admin.builder.pins.start_recording", lambda *given: started.append(given[-1])
    )
    for button in (edited, "afresh"):
        assert "cannot be undone" in admin.visit("pins/tasks/alarm").press(button).reads
        admin.press("confirm")
    assert started == [Wanted("alarm", edited), Wanted("alarm", afresh=True)]


def test_discarding_an_upload_of_stimuli_asks_first(admin, draft):
    review = admin.visit("design/stimuli").press("read", file=QUESTIONS.encode()).address
    assert "upload them again" in admin.press("discard").reads
    admin.visit(review).press("discard").press("confirm")
    assert "discarded already" in admin.visit(review).message
