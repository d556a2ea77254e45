"""What a participant consents to: the study's own text, and what Planlab does whatever that says."""

import hashlib

from app.domain.study.definition import Study

_ERASURE = (
    "You can withdraw from any page, and have your data erased. We then keep only which group you were in, "
    "the last page that you reached, any bonus paid, and a scrambled form of any id that you came with, so "
    "that nobody takes part twice. Copies made before you asked are not erased automatically."
)


def notice(study: Study) -> str:
    recorded = ["how long you spend on each page"]
    recorded += ["when you switch to another window"] * study.record_focus
    recorded += ["how much text you paste"] * study.record_paste
    return f"We record {', and '.join(recorded)}. {_ERASURE}"


def consent_version(study: Study) -> str:
    return "c" + hashlib.sha256(f"{study.consent}\n{notice(study)}".encode()).hexdigest()[:11]
