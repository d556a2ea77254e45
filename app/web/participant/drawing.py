"""Draws a participant's current page, with the template of its kind."""

from datetime import datetime

from flask import render_template
from markupsafe import Markup

from app.domain.participation.route import percent_done
from app.domain.study.wording import translator_of
from app.usecases.participation.assistant_turn import Wait
from app.usecases.participation.driver import Driver
from app.web.http.language import speaking
from app.web.participant.forms import Form
from app.web.participant.items import draw_items
from app.web.participant.trial import TrialView


def draw_page(here: Driver, form: Form, now: datetime, revision: int, wait: Wait, **around: object) -> str:
    """The whole page. `around` has what its frame needs, and may replace `draw_items` or `progress`."""
    return _draw("participant/layout.html", here, form, now, revision, wait, **around)


def draw_screen(here: Driver, form: Form, now: datetime) -> Markup:
    """The page without its title and frame, for a replay."""
    return Markup(_draw("participant/screen_only.html", here, form, now, 0, Wait()))


def _draw(
    layout: str, here: Driver, form: Form, now: datetime, revision: int, wait: Wait, **around: object
) -> str:
    page = here.page
    with speaking(translator_of(here.study, page.sure_levels)):
        return render_template(
            f"participant/pages/{page.definition.template}.html",
            layout=layout,
            study=here.study,
            page=page,
            heading=page.definition.heading(page),
            view=page.definition.view(page, here.state, now),
            # A trial's view needs the simulated services, which the domain does not have.
            trial=TrialView(here, form, revision, wait, now) if here.state.trial else None,
            form=form,
            revision=revision,
            **{"draw_items": draw_items, "progress": percent_done(here.route, here.state.page), **around},
        )
