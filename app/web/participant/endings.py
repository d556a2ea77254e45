"""The page with an ending's text, its code and the way back to the recruiter."""

from collections.abc import Iterable

from flask import render_template

from app.domain.participation.state import Disclosure
from app.domain.study.definition import Study
from app.domain.study.wording import translator_of
from app.domain.trial.features import DISCLOSURES
from app.domain.values import Levels
from app.usecases.participation import exits
from app.web.http.context import installation
from app.web.http.language import speaking

# Whoever comes to one of these has done no task.
_WITHOUT_DEBRIEF = ("no_consent", "full", "repeated", "screened_out")
_LEAVING = ("withdrawn", "erased")


def ending_page(
    study: Study,
    name: str,
    person: str | None,
    disclosures: Iterable[Disclosure] = (),
    record: str = "",
    levels: Levels | None = None,
    **around: object,
) -> str:
    """The page for an ending that is stored, or that needs nothing stored. `person` is the recruiter's id.

    `record` is the token for a page that must not show it.
    """
    if name in _LEAVING:
        due = _exit_after_leaving(study, record or str(around["token"]))
    else:
        due = exits.Exit(name, getattr(study.endings, name))
    exit = due.ending.exit(study.recruiting.recruiter, person)
    return draw_ending(study, name, due, exit, disclosures, levels, **around)


def draw_ending(
    study: Study,
    name: str,
    due: exits.Exit,
    exit: str | None,
    disclosures: Iterable[Disclosure],
    levels: Levels | None,
    **around: object,
) -> str:
    """The same page, once it is known which code is due. `exit` is the address that leads back."""
    recruiter, has_left = study.recruiting.recruiter, name in _LEAVING
    # An address that needs the id is lost with it. That is no reason to ask them to return their submission.
    has_lost_exit = name == "erased" and due.name != "withdrawn" and not exit
    with speaking(translator_of(study, levels)):
        return render_template(
            "participant/ending.html",
            study=study,
            name=name,
            ending=due.ending,
            exit=exit,
            sitting_to_hand_in=due.sitting if has_left and (due.ending.code or due.ending.url) else None,
            recruiter=None if study.recruiting.platform == "open" or has_lost_exit else recruiter.name,
            debriefs=due.name not in _WITHOUT_DEBRIEF,
            planted=[(study.task[task].title, DISCLOSURES[what]) for task, what in disclosures],
            **around,
        )


def has_come_for(token: str, sitting: int) -> bool:
    """For a break's template: whether someone has followed the recruiter's link for this sitting."""
    return exits.has_come_for(installation(), token, sitting)


def _exit_after_leaving(study: Study, token: str) -> exits.Exit:
    """The code that is due, under the text for those who leave."""
    due = exits.exit_of(installation(), token, study)
    return due._replace(ending=due.ending.but(text=study.endings.withdrawn.text))
