"""What a participant consents to: the study's own text, and what Planlab does whatever that says."""

import hashlib

from app.domain.media.names import stored_name_of
from app.domain.media.references import references_in
from app.domain.phrases import _
from app.domain.study.definition import Study
from app.domain.study.wording import translator_of

_ERASURE = _(
    "You can withdraw from any page, and have your data erased. We then keep only which group you were in, "
    "the last page that you reached, any bonus paid, and a scrambled form of any id that you came with, so "
    "that nobody takes part twice. Copies made before you asked are not erased automatically."
)


def notice(study: Study) -> str:
    """What every consent page adds, in the study's language: what is recorded, and how to withdraw."""
    translator = translator_of(study)
    return f"{translator.text(_recorded(study))} {translator.text(_ERASURE)}"


def _recorded(study: Study) -> str:
    if study.record_focus and study.record_paste:
        return _(
            "We record how long you spend on each page, and when you switch to another window, "
            "and how much text you paste."
        )
    if study.record_focus:
        return _("We record how long you spend on each page, and when you switch to another window.")
    if study.record_paste:
        return _("We record how long you spend on each page, and how much text you paste.")
    return _("We record how long you spend on each page.")


def consent_version(study: Study) -> str:
    """A short name for the exact words, and any pictures, that a participant agrees to."""
    media = "".join(stored_name_of(one.name, study.media) or "" for one in references_in(study.consent))
    return "c" + hashlib.sha256(f"{study.consent}\n{notice(study)}{media}".encode()).hexdigest()[:11]
