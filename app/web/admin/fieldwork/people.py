"""The list of participants, one participant's page, and the replay of a trial."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.participation.events import STATUSES, TrialAnswered
from app.domain.plans.differences import plan_difference
from app.export.tables import questions
from app.usecases.fieldwork import people, replay
from app.usecases.participation.assistant_turn import Wait
from app.usecases.participation.driver import Driver
from app.usecases.participation.withdrawal import erase_participant
from app.web.admin.access import also, may, who
from app.web.admin.fieldwork.narration import narrate
from app.web.admin.replies import done, kept, status, typed
from app.web.http.context import installation
from app.web.participant.forms import Form
from app.web.participant.questions import question_page
from app.web.participant.trial import TrialPage

blueprint = Blueprint("people", __name__, url_prefix="/studies/<slug>/participants")


@blueprint.get("")
@also("analyst")
def index(slug: str) -> str:
    text, cell, state = (request.args.get(name, "") for name in ("text", "cell", "status"))
    wanted = people.Search(
        text, cell, state, request.args.get("before", 0, type=int) % 2**31, request.args.get("bots", "")
    )
    return render_template(
        "admin/people/index.html",
        found=people.search(installation(), slug, wanted, may("admin.pay.ids")),
        wanted=wanted,
        statuses=STATUSES,
    )


@blueprint.get("/<pseudonym>")
@also("analyst")
def show(slug: str, pseudonym: str, refusal: Refused | None = None) -> ResponseReturnValue:
    with people.record_of(installation(), slug, pseudonym) as record:
        reason = kept("reason", "Reason", "line", refusal)
        confirmation = kept("pseudonym", f"Type {record.row.pseudonym} to confirm", "line", refusal)
        recruit = people.recruit_of(record) if may("admin.pay.ids") else None
        return render_template(
            "admin/people/person.html",
            record=record,
            reason=reason,
            confirmation=confirmation,
            recruit=recruit,
            comparisons=questions.comparisons(record),
            attempts=questions.attempts(record),
        ), status(refusal)


@blueprint.post("/<pseudonym>/erase")
def erase(slug: str, pseudonym: str) -> ResponseReturnValue:
    if typed("pseudonym").strip().lower() != pseudonym:
        return show(
            slug, pseudonym, Refused.at("pseudonym", "Nothing was erased, since this does not match.")
        )
    erase_participant(installation(), slug, who(), pseudonym)
    return done(
        "The data is erased. Earlier backups and exports still hold it.",
        ".show",
        slug=slug,
        pseudonym=pseudonym,
    )


@blueprint.post("/<pseudonym>")
def decide(slug: str, pseudonym: str) -> ResponseReturnValue:
    included = {"include": True, "exclude": False}.get(typed("do"))
    try:
        people.decide(installation(), slug, who(), pseudonym, included, typed("reason"))
    except Refused as refusal:
        return show(slug, pseudonym, refusal)
    return done("The decision is saved.", ".show", slug=slug, pseudonym=pseudonym)


@blueprint.get("/<pseudonym>/trials/<int:position>")
@blueprint.get("/<pseudonym>/trials/<int:position>/<int:number>")
@also("analyst")
def trial(slug: str, pseudonym: str, position: int, number: int = 1) -> str:
    with people.record_of(installation(), slug, pseudonym) as record:
        taken = replay.trial_at(record, position)
        frames = replay.frames(record, taken)
        if not 1 <= number <= len(frames):
            abort(404)
        frame = frames[number - 1]
        answers = {
            k: str(v)
            for each in frame.then
            if isinstance(each, TrialAnswered)
            for k, v in each.answers.items()
        }
        form = Form(values=answers)
        return render_template(
            "admin/people/trial.html",
            record=record,
            taken=taken,
            number=number,
            frame=frame,
            steps=[narrate(each) for each in frames],
            verdict=replay.verdict(installation(), taken),
            difference=plan_difference(taken.trial.initial_plan, taken.trial.plan),
            page=TrialPage(Driver(installation().worlds, record.study, frame.state), form),
            form=form,
            wait=Wait(),
            revision=0,
        )


@blueprint.get("/<pseudonym>/pages/<int:page>/<int:number>")
@also("analyst")
def question(slug: str, pseudonym: str, page: int, number: int) -> str:
    with people.record_of(installation(), slug, pseudonym) as record:
        frames = replay.frames_of_question(record, page)
        if not 1 <= number <= len(frames):
            abort(404)
        frame, form = frames[number - 1], Form()
        return render_template(
            "admin/people/replay.html",
            record=record,
            number=number,
            frame=frame,
            steps=[narrate(each) for each in frames],
            page=question_page(Driver(installation().worlds, record.study, frame.state), form, frame.at),
            form=form,
            revision=0,
        )
