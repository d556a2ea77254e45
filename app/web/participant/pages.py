"""A participant's own address: it shows their current page, and takes their clicks."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.participation.recruiting import Ending
from app.domain.participation.vocabulary import read_command
from app.domain.study.wording import translator_of
from app.usecases.participation.assistant_turn import Wait, give_up, take_turn, waiting
from app.usecases.participation.take_part import Stale, Visit, act, clock, recruiter_id, visit
from app.usecases.participation.withdrawal import erase_by_token, withdraw
from app.web.fields import TYPED
from app.web.http.context import installation
from app.web.http.language import speaking
from app.web.participant.drawing import draw_page
from app.web.participant.endings import ending_page
from app.web.participant.forms import Form, noticed_in, values_in

blueprint = Blueprint("pages", __name__, url_prefix="/p/<token>")

# How long a page waits before it asks again for a turn that the server had no room for.
BUSY_SECONDS = 2
_SAVED = {"Planlab-Saved": "1"}


@blueprint.get("")
def show(token: str) -> str:
    form, busy = Form(opened=request.args.get("open", "")), "busy" in request.args
    return installation().clicks.run(lambda: _render(visit(installation(), token), form, busy))


@blueprint.post("")
def click(token: str) -> ResponseReturnValue:
    # The form is read before the queue is joined, so that a slow upload holds up nobody.
    revision = request.form.get("revision", 0, type=int)
    if request.form.get("do") == "continue":
        here = take_turn(installation(), token, revision)
        return installation().turns.run(_after_turn, token, here)
    return installation().clicks.run(_click, token, revision)


def _after_turn(token: str, here: Visit | None) -> ResponseReturnValue:
    if here:
        return _saved(here)
    if _wants_page():
        return _render(visit(installation(), token), Form(), busy=True), _SAVED
    return redirect(url_for(".show", token=token, busy=1), 303)


def _click(token: str, revision: int) -> ResponseReturnValue:
    here, button = visit(installation(), token), request.form.get("do", "")
    g.click_study_id = here.row.study_id
    values = values_in(request.form)
    try:
        if button == "give_up":
            after = give_up(installation(), here, revision)
        else:
            command = read_command(button, values)
            after = act(installation(), here, revision, command, noticed_in(request.form, here.study))
    except Stale as stale:
        typed = tuple(value for value in values_in(request.form, (TYPED,)).values() if value.strip())
        return _render(visit(installation(), token), Form(notice=str(stale), returned=typed)), 409
    except Refused as refusal:
        form = Form.refused(button, values, refusal)
        return _render(here, form), form.status
    return _saved(after, pressed=button if here.page.definition.remembers_button else "")


def _saved(here: Visit, pressed: str = "") -> ResponseReturnValue:
    """The next page. A plain form is redirected to it, so that a reload does not post again."""
    if _wants_page():
        return _render(here, Form(opened=pressed)), _SAVED
    return redirect(url_for(".show", token=here.row.token, open=pressed or None), 303)


def _wants_page() -> bool:
    """Whether the page's script sent this, which saves a second request by taking the page as the reply."""
    return request.headers.get("Planlab-Reply") == "page"


@blueprint.route("/withdraw", methods=["GET", "POST"])
def leave(token: str) -> ResponseReturnValue:
    if action := {"stop": withdraw, "erase": erase_by_token}.get(request.form.get("do", "")):
        action(installation(), token)
        return redirect(url_for(".show", token=token), 303)
    here = visit(installation(), token)
    with speaking(translator_of(here.study, here.state.levels)):
        return render_template(
            "participant/withdraw.html", study=here.study, token=token, ended=here.state.ending
        )


def _render(here: Visit, form: Form, busy: bool = False) -> str:
    def exit_link(ending: Ending) -> str | None:
        return ending.exit(here.study.recruiting.recruiter, recruiter_id(installation(), here))

    state, token, preview = here.state, here.row.token, here.row.kind == "preview"
    if state.ending:
        person = recruiter_id(installation(), here)
        return ending_page(
            here.closing_study,
            state.ending,
            person,
            state.disclosures,
            levels=state.levels,
            token=token,
            preview=preview,
        )
    wait = waiting(installation(), here) if here.awaits_assistant else Wait()
    if busy:
        wait = wait._replace(seconds=max(wait.seconds, BUSY_SECONDS))
    return draw_page(
        here, form, clock(here), here.row.revision, wait, token=token, preview=preview, exit_link=exit_link
    )
