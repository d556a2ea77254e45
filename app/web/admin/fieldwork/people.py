"""The list of participants, one participant's page, and the replay of a trial."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.participation.pages.trials import TrialPage
from app.domain.plans.differences import plan_difference
from app.domain.questionnaires.questionnaire import typed_answers
from app.domain.settings import Settings
from app.domain.study.labels import factor_label, level_label, measure_label
from app.domain.trial.events import TrialAnswered
from app.domain.value_labels import value_labels
from app.export.tables import questions
from app.usecases.fieldwork import people, replay
from app.usecases.fieldwork.overview import overview
from app.usecases.fieldwork.standing import GROUPS, STANDINGS
from app.usecases.participation.driver import Driver
from app.usecases.participation.withdrawal import erase_participant
from app.web.admin.access import account_name, also_open_to, may
from app.web.admin.fieldwork.answers import answer_sheets
from app.web.admin.fieldwork.narration import narrate, with_titles
from app.web.admin.forms import AdminForm, QueryForm, RowIdField, TextField
from app.web.admin.replies import redirect_with
from app.web.http.context import installation
from app.web.participant.drawing import draw_screen
from app.web.participant.forms import Form

blueprint = Blueprint("people", __name__, url_prefix="/studies/<slug>/participants")


@blueprint.context_processor
def _labels() -> dict[str, object]:
    return {
        "groups": GROUPS,
        "standings": STANDINGS,
        "exclusion_labels": people.EXCLUSION_LABELS,
        "factor_label": factor_label,
        "level_label": level_label,
        "measure_label": measure_label,
        "mode_labels": value_labels(Settings, "mode"),
    }


class SearchForm(QueryForm):
    text = TextField()
    cell = TextField()
    status = TextField()
    analysis = TextField()
    before = RowIdField()
    bots = TextField()

    def search(self) -> people.ParticipantFilter:
        return people.ParticipantFilter(
            text=self.text.data,
            cell=self.cell.data,
            status=self.status.data,
            analysis=self.analysis.data,
            before=self.before.data,
            bots=self.bots.data,
        )


class DecisionForm(AdminForm):
    """Whether to include a participant in the analysis, whatever the study's rules say."""

    reason = TextField("Reason")
    do = TextField()

    @property
    def included(self) -> bool | None:
        """None leaves it to the rules."""
        return {"include": True, "exclude": False}.get(self.do.data)


class EraseForm(AdminForm):
    pseudonym = TextField()


@blueprint.get("")
@also_open_to("analyst")
def index(slug: str) -> str:
    search = SearchForm().search()
    found = people.search(installation(), slug, search, may("admin.pay.ids"))
    bots = overview(installation(), slug, "bot").started
    return render_template("admin/people/index.html", found=found, search=search, bots=bots)


@blueprint.get("/<pseudonym>")
@also_open_to("analyst")
def show(slug: str, pseudonym: str) -> str:
    return _person_page(slug, pseudonym, DecisionForm(), EraseForm())


@blueprint.post("/<pseudonym>/erase")
def erase(slug: str, pseudonym: str) -> ResponseReturnValue:
    form = EraseForm()
    if form.pseudonym.data.strip().lower() != pseudonym:
        form.refuse(Refused.at("pseudonym", "Nothing was erased, since this does not match."))
        return _person_page(slug, pseudonym, DecisionForm(), form), form.http_status
    erase_participant(installation(), slug, account_name(), pseudonym)
    message = "The data is erased. Earlier backups and exports still hold it."
    return redirect_with(message, ".show", slug=slug, pseudonym=pseudonym)


@blueprint.post("/<pseudonym>")
def decide(slug: str, pseudonym: str) -> ResponseReturnValue:
    form = DecisionForm()
    try:
        people.decide(installation(), slug, account_name(), pseudonym, form.included, form.reason.data)
    except Refused as refusal:
        form.refuse(refusal)
        return _person_page(slug, pseudonym, form, EraseForm()), form.http_status
    return redirect_with("The decision is saved.", ".show", slug=slug, pseudonym=pseudonym)


@blueprint.get("/<pseudonym>/trials/<int:position>")
@blueprint.get("/<pseudonym>/trials/<int:position>/<int:number>")
@blueprint.get("/<pseudonym>/blocks/<int:block>/trials/<int:position>")
@blueprint.get("/<pseudonym>/blocks/<int:block>/trials/<int:position>/<int:number>")
@also_open_to("analyst")
def trial(slug: str, pseudonym: str, position: int, number: int = 1, block: int = 0) -> str:
    """Replays one screen of a trial. `number` counts its screens from 1."""
    with people.record_of(installation(), slug, pseudonym) as record:
        trial_record = replay.trial_at(record, position, block)
        frames = replay.frames(record, trial_record)
        if not 1 <= number <= len(frames):
            abort(404)
        frame = frames[number - 1]
        here = Driver(installation().worlds, record.study, frame.state)
        worlds, task = installation().worlds, trial_record.task
        actions = worlds.actions(task) if worlds.has_service(task) else {}
        titles = {name: action.title for name, action in actions.items()}
        return render_template(
            "admin/people/trial.html",
            record=record,
            trial_record=trial_record,
            number=number,
            frame=frame,
            steps=[with_titles(narrate(each), titles) for each in frames],
            explanation=replay.score_explanation(installation(), trial_record),
            difference=plan_difference(trial_record.trial.initial_plan, trial_record.trial.plan),
            title=here.page.definition.heading(here.page),
            screen=draw_screen(here, Form(values=_answers_given(here, frame)), frame.at),
        )


@blueprint.get("/<pseudonym>/pages/<int:page>/<int:number>")
@also_open_to("analyst")
def question(slug: str, pseudonym: str, page: int, number: int) -> str:
    """Replays one screen of a question task, a comparison or a stimulus."""
    with people.record_of(installation(), slug, pseudonym) as record:
        frames = replay.frames_of_question(record, page)
        if not 1 <= number <= len(frames):
            abort(404)
        frame = frames[number - 1]
        here = Driver(installation().worlds, record.study, frame.state)
        return render_template(
            "admin/people/replay.html",
            record=record,
            number=number,
            frame=frame,
            steps=list(map(narrate, frames)),
            title=here.page.definition.heading(here.page),
            screen=draw_screen(here, Form(values=replay.form_of(record, frame)), frame.at),
        )


def _person_page(slug: str, pseudonym: str, decision: DecisionForm, erasure: EraseForm) -> str:
    with people.record_of(installation(), slug, pseudonym) as record:
        erasure.pseudonym.label.text = f"Type “{record.row.pseudonym}” to confirm"
        return render_template(
            "admin/people/person.html",
            answer_sheets=answer_sheets(record),
            record=record,
            standing=people.standing_in(installation(), slug, record),
            reason=decision.reason.drawn(),
            confirmation=erasure.pseudonym.drawn(),
            recruit=people.recruit_of(record) if may("admin.pay.ids") else None,
            comparisons=questions.comparisons(record),
            attempts=questions.runs(record),
        )


def _answers_given(here: Driver, frame: replay.Frame) -> dict[str, str]:
    """What the participant went on to answer on this screen, as they filled it in."""
    for event in frame.then:
        if isinstance(event, TrialAnswered):
            assert isinstance(here.page.definition, TrialPage)
            asked = here.page.definition.asking(here.page, here.state)
            assert asked
            return typed_answers((*asked.added, *asked.questionnaire.items), event.answers, asked.language)
    return {}
