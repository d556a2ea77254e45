"""What a participant consents to: the study's own text, and what Planlab does whatever that says."""

import hashlib

from app.domain.study.definition import Study

_ERASURE = (
    "You can withdraw from any page, and have your data erased. We then keep only which group you were in, "
    "the last page that you reached, any bonus paid, and a scrambled form of any id that you came with, so "
    "that nobody takes part twice. Copies made before you asked are not erased automatically."
)


def notice(study: Study) -> str:
    """What every consent page adds to the study's text: what is recorded, and how to withdraw."""
    recorded = ["how long you spend on each page"]
    if study.record_focus:
        recorded.append("when you switch to another window")
    if study.record_paste:
        recorded.append("how much text you paste")
    return f"We record {', and '.join(recorded)}. {_ERASURE}"


def consent_version(study: Study) -> str:
    """A short name for the exact words that a participant agrees to."""
    return "c" + hashlib.sha256(f"{study.consent}\n{notice(study)}".encode()).hexdigest()[:11]
