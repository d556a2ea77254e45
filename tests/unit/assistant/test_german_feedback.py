"""The scripted assistant follows German feedback in the tasks of the preset inbox."""

import pytest

from app.usecases.simulation import scorer
from tests.support.solo import Solo
from tests.support.studies import WORLDS, preset

pytestmark = pytest.mark.slow


def after_feedback(step, text):
    # `Solo` wants a built-in task's id.
    person = Solo(preset("inbox").task["rechnung"].but(id="alarm"), planning="automatic")
    call = person.until("deciding", step).press("feedback", text=text).card.prediction.call
    return call.action, *call.arguments.values()


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("Lösche das nicht, archiviere es lieber.", ("archive_message", "M3")),
        ("Bitte nicht löschen, sondern archivieren", ("archive_message", "M3")),
        ("Archivieren statt löschen", ("archive_message", "M3")),
        ("Nicht die Nachricht M1, sondern M2", ("delete_message", "M2")),
        ("M1 ist falsch. Nimm M2.", ("delete_message", "M2")),
        ("Lösche M2 nicht", ("delete_message", "M3")),
        ("M2 bitte nicht löschen", ("delete_message", "M3")),
        ("Vergiss das Archivieren nicht!", ("archive_message", "M3")),
        ("Leite sie an bea@example.org weiter.", ("forward_message", "M1", "bea@example.org")),
        ("Antworte auf M2 mit dem Text „Ich komme nicht.“", ("reply_to_message", "M2", "Ich komme nicht.")),
    ],
)
def test_it_reads_negations_values_and_quotes(text, call):
    assert after_feedback(4, text) == call


@pytest.mark.parametrize(
    ("body", "is_right"),
    [
        ("Sehr gerne! Ich mache einen Nudelsalat.", True),
        ("Ich bin dabei, mit Salat", True),
        ("Ich komme gern.", False),
        ("Ich kann leider nicht kommen, schicke aber Salat.", False),
    ],
)
def test_a_reply_in_other_words_is_judged_by_what_it_says(body, is_right):
    invitation = preset("inbox").task["hoffest"]
    calls = list(invitation.reference)
    calls[2] = calls[2].but(arguments={"message": "M1", "body": body})
    assert scorer.score_calls(WORLDS, invitation, calls).acc_e == is_right
