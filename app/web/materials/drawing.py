"""Draws the screens to print or to preview, each with the template that participants get."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import render_template
from markupsafe import Markup

from app.domain.participation.asking import Asking
from app.domain.participation.recruiting import Endings
from app.domain.participation.state import Disclosure
from app.domain.piping import filled
from app.domain.study.consent import notice
from app.domain.study.definition import Study
from app.domain.study.wording import translator_of
from app.domain.values import Levels
from app.usecases.materials.notes import notes_on_item
from app.usecases.materials.printed_page import MOMENT, PrintedPage, Screen, UnansweredFacts
from app.usecases.materials.secrecy import with_exit_hidden
from app.usecases.participation.assistant_turn import Wait
from app.usecases.participation.exits import Exit
from app.web.http.language import speaking
from app.web.participant.drawing import draw_page
from app.web.participant.endings import draw_ending
from app.web.participant.forms import Form
from app.web.participant.items import draw_blank

TOKEN = "OWN-LINK"
_NOTE = Markup('<p class="annotation" lang="en" dir="ltr">{}</p>')
_ANNOTATED = Markup('<div class="annotated">{}{}</div>')
_WHEN_ENDINGS_COME = {
    "completed": "After the last page",
    "no_consent": "For those who do not agree",
    "screened_out": "For those who are screened out",
    "failed_checks": "For those who fail the checks",
    "missed_sitting": "For those who miss a sitting",
    "technical_failure": "After a technical failure",
    "withdrawn": "For those who withdraw",
    "full": "When the study is full",
    "repeated": "For those who have taken part before",
}


class Drawn(NamedTuple):
    caption: str
    page: str


def draw(screen: Screen, opened: str = "") -> str:
    """`opened` is the value of a button that opens a form."""
    return draw_for_nobody(screen, opened, draw_items=_draw_every_item)


def draw_for_nobody(screen: Screen, opened: str = "", **around: object) -> str:
    """The page as a participant gets it, but with links that lead nowhere."""
    recruiter = screen.here.study.recruiting.recruiter
    return draw_page(
        screen.here,
        Form(opened=opened),
        MOMENT,
        0,
        Wait(),
        token=TOKEN,
        preview=False,
        exit_link=lambda ending: ending.exit(recruiter, None) and "#",
        has_come_for=lambda _token, _sitting: False,
        **around,
    )


def _draw_every_item(asking: Asking, *_form: object) -> Markup:
    """All items that the cell does not rule out, in the study's order, each under what is to say of it."""
    page = asking.page
    assert isinstance(page, PrintedPage)
    drawn = [draw_blank(item) for item in asking.added]
    if asking.questionnaire.shuffle:
        drawn.append(_NOTE.format("These items come in random order."))
    for item in asking.questionnaire.items:
        if page.applies(item.when) and (item.position or 0) <= page.count:
            shown, note = draw_blank(page.fill(item)), " ".join(notes_on_item(page, item))
            drawn.append(_ANNOTATED.format(_NOTE.format(note), shown) if note else shown)
    return Markup("").join(drawn)


def draw_consent(study: Study, **around: object) -> str:
    with speaking(translator_of(study)):
        return render_template(
            "participant/consent.html", study=study, data_notice=notice(study), hidden={}, **around
        )


def draw_withdrawal(study: Study, levels: Levels) -> str:
    with speaking(translator_of(study, levels)):
        return render_template("participant/withdraw.html", study=study, token=TOKEN, ended=None)


def draw_endings(study: Study, levels: Levels, disclosures: list[Disclosure]) -> Iterator[Drawn]:
    """Those that the study can come to, without their codes."""
    for name, caption in possible_endings(study).items():
        yield Drawn(caption, draw_one_ending(study, name, levels, disclosures, hides_exit=True))


def draw_one_ending(
    study: Study, name: str, levels: Levels, disclosures: list[Disclosure], hides_exit: bool, **around: object
) -> str:
    """Whoever is turned away has no cell."""
    own = {} if name in ("no_consent", "full", "repeated") else levels
    words = UnansweredFacts(study, own).words
    ending = filled(getattr(study.endings, name), words)
    if hides_exit:
        ending = with_exit_hidden(ending)
    return draw_ending(
        study if not study.has_pipes else study.but(debrief=filled(study.debrief, words)),
        name,
        Exit(name, ending),
        ending.exit(study.recruiting.recruiter, None) and "#",
        disclosures,
        own,
        **around,
    )


def possible_endings(study: Study) -> dict[str, str]:
    """When each comes, by its name."""
    checks = {check.kind for one in study.all_questionnaires for item in one.items for check in item.checks}
    ends_for_attention = "attention" in checks and study.end_after_attention_failures is not None
    is_possible = {
        "screened_out": "screening" in checks,
        "failed_checks": "comprehension" in checks or ends_for_attention,
        "missed_sitting": bool(study.breaks),
    }
    assert _WHEN_ENDINGS_COME.keys() == Endings.model_fields.keys()
    return {name: when for name, when in _WHEN_ENDINGS_COME.items() if is_possible.get(name, True)}
