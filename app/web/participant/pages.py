"""A participant's own address: it shows their current page, and takes their clicks."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.participation.pages import questionnaire, text
from app.domain.participation.route import RoutePage
from app.storage.tables import now
from app.usecases.participation.assistant_turn import Wait, give_up, take_turn, waiting
from app.usecases.participation.take_part import Stale, Visit, act, clock, recruiter_id, visit
from app.usecases.participation.withdrawal import erase_own, withdraw
from app.web.fields import TYPED
from app.web.http.context import installation
from app.web.participant.endings import ending_page
from app.web.participant.forms import Form, command_in, noticed_in, values_in
from app.web.participant.items import draw_items
from app.web.participant.questions import question_page
from app.web.participant.trial import TrialPage

blueprint = Blueprint("pages", __name__, url_prefix="/p/<token>")

# Roughly how long a trial takes, against any other page.
TRIAL_WEIGHT = 3
BUSY_SECONDS = 2


@blueprint.get("")
def show(token: str) -> str:
    form, busy = Form(opened=request.args.get("open", "")), "busy" in request.args
    return installation().clicks.run(lambda: _render(visit(installation(), token), form, busy))


@blueprint.post("")
def click(token: str) -> ResponseReturnValue:
    # The form is read before the queue is joined, so that a slow upload holds up nobody.
    revision = request.form.get("revision", 0, type=int)
    if request.form.get("do") == "continue":
        busy = None if take_turn(installation(), token, revision) else 1
        return redirect(url_for(".show", token=token, busy=busy), 303)
    return installation().clicks.run(_click, token, revision)


def _click(token: str, revision: int) -> ResponseReturnValue:
    here, form = visit(installation(), token), request.form
    try:
        if form.get("do") == "give_up":
            give_up(installation(), here, revision)
        else:
            act(installation(), here, revision, command_in(form), noticed_in(form, here.study))
    except Stale as stale:
        typed = tuple(value for value in values_in(form, (TYPED,)).values() if value.strip())
        return _render(visit(installation(), token), Form(notice=str(stale), returned=typed)), 409
    except Refused as refusal:
        return _render(here, Form(form.get("do", ""), values_in(form), refusal.fields, str(refusal))), 422
    # The next page puts the cursor back where the work goes on.
    after = form["do"] if here.page.kind == "attempt" else None
    return redirect(url_for(".show", token=token, open=after), 303)


@blueprint.route("/withdraw", methods=["GET", "POST"])
def leave(token: str) -> ResponseReturnValue:
    if action := {"stop": withdraw, "erase": erase_own}.get(request.form.get("do", "")):
        action(installation(), token)
        return redirect(url_for(".show", token=token), 303)
    here = visit(installation(), token)
    return render_template(
        "participant/withdraw.html", study=here.study, token=token, ended=here.state.ending
    )


def _render(here: Visit, form: Form, busy: bool = False) -> str:
    shared: dict[str, Any] = {
        "study": here.study,
        "preview": here.row.kind == "preview",
        "token": here.row.token,
    }
    if here.state.ending:
        return ending_page(
            name=here.state.ending,
            person=recruiter_id(installation(), here),
            planted=here.state.planted,
            **shared,
        )
    shared |= {"revision": here.row.revision, "form": form, "stop": here.page, "progress": _progress(here)}
    if here.page.definition.kind == "break":
        way_out = here.page.definition.exit(
            here.study.recruiting.recruiter, recruiter_id(installation(), here)
        )
        return render_template(
            "participant/break.html", rest=here.state.rest, now=clock(here), exit=way_out, **shared
        )
    match here.page.kind:
        case "comparison" | "attempt":
            return render_template(
                "participant/question.html", page=question_page(here, form, now()), **shared
            )
        case "text":
            return render_template("participant/text.html", sections=text.sections(here.page), **shared)
        case "questionnaire":
            return render_template("participant/questionnaire.html", **(shared | _questionnaire(here, form)))
    wait = waiting(installation(), here) if here.awaits_assistant else Wait()
    if busy:
        wait = wait._replace(seconds=max(wait.seconds, BUSY_SECONDS))
    return render_template("participant/trial.html", page=TrialPage(here, form), wait=wait, **shared)


def _questionnaire(here: Visit, form: Form) -> dict[str, Any]:
    items, wrong = questionnaire.items(here.page), questionnaire.misunderstood(here.page, here.state)
    if wrong and not form.notice:
        form = Form(
            values={item: str(answer) for item, answer in here.state.answers.items()},
            errors=dict.fromkeys(wrong, "That is not right. Please look at the instructions again."),
            notice="Not every answer was right. Please read the instructions below, and try again.",
        )
    checked = any(item.check == "comprehension" for item in items)
    earlier = [stop for stop in here.route[: here.state.page] if checked and stop.definition.kind == "text"]
    return {
        "form": form,
        "fields": draw_items(items, form.values, form.errors),
        "tries_used": here.state.tries if checked else None,
        "instructions": [section for stop in earlier for section in text.sections(stop)],
    }


def _progress(here: Visit) -> int:
    def weight(stops: list[RoutePage]) -> int:
        return sum(TRIAL_WEIGHT if stop.kind in ("practice", "tasks", "attempt") else 1 for stop in stops)

    return round(100 * (weight(here.route[: here.state.page]) + 1) / (weight(here.route) + 1))
