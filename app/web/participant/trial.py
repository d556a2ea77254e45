"""What a trial's templates may see. It holds no cell, reference or rating, and no score but by a setting."""

from functools import cached_property

from markupsafe import Markup

from app.domain.participation.pages import trials as rules
from app.domain.plans import edits as plan_edits
from app.domain.plans.tree import Line, Plan
from app.domain.tasks.task import Call
from app.domain.trial import editor
from app.domain.trial.approval import asks
from app.domain.trial.features import dry_run as steering
from app.domain.trial.modes import STEPWISE
from app.usecases.participation.driver import Driver
from app.web.fields import TYPED, Field, parameter_fields
from app.web.participant.cards import Branch, Exchange, branches, conversation, dry_run
from app.web.participant.forms import Form
from app.web.participant.items import draw_items
from simulated_apis.display import show
from simulated_apis.service import Action, Receipt


class TrialPage:
    def __init__(self, here: Driver, form: Form) -> None:
        stop, trial = here.page, here.trial
        self._here, self._form = here, form
        self.settings = settings = stop.settings
        self.title, self.today = stop.task.title, show(stop.task.today)
        self.request = trial.request or stop.task.request
        self.position, self.count = stop.position, len(here.study.tasks)
        self.actions = here.worlds.actions(stop.task)
        self.questionnaire = rules.questions(stop, trial)
        self.stage, self.step, self.finish = trial.stage, trial.step, trial.finish
        self.working, self.scripted = trial.awaits == "assistant", settings.assistant == "scripted"

        self.mode, self.mode_reason, self.routed = trial.mode, trial.mode_reason, settings.mode == "routed"
        self.stepwise, self.shows_intents = trial.mode in STEPWISE, settings.declares_actions
        self.branch_reason = trial.search.reason if trial.search else ""

        self.plan = trial.plan if settings.plan_display == "tree" else _headings(trial.plan)
        self.prose = _prose(trial.plan) if settings.plan_display == "prose" else ""
        self.edits_plan, self.moves = settings.planning == "user", settings.move_and_undo
        self.last_edit, self.has_split = trial.last_edit, trial.has_split
        self.can_undo, self.can_redo = trial.undo is not None, trial.redo is not None
        self.edited = trial.plan != (trial.baseline or trial.initial_plan)
        exercise = editor.split_exercise(stop, trial)
        self.split_hint = exercise.hint if exercise else ""

        self.decides, self.takes_back = settings.execution == "user", settings.retry_restores_world
        self.may_predict_again = rules.may_predict_again(trial)
        self.may_end = steering.may_end(trial)
        self.may_revise, self.earlier_steps = (
            steering.may_revise(stop, trial),
            steering.earlier_steps(stop, trial),
        )

    @property
    def executing(self) -> bool:
        tree = self._here.trial.search
        stage = tree.then if tree and self.stage == "proposing" else self.stage
        return stage not in ("asking", "routing", "planning", "editing", "plan_questions")

    @property
    def pause(self) -> float:
        """The time to read an action that ran without being asked about."""
        trial = self._here.trial
        unasked = trial.attempts and trial.attempts[-1].fate == "kept" and not asks(self._here.page, trial)
        return self.settings.step_seconds if unasked and self.stage in ("predicting", "declaring") else 0

    @property
    def right(self) -> bool:
        """Only a study with outcome_feedback comes to this stage."""
        return self.stage == "outcome" and bool(getattr(self._here.trial.scores, self._here.study.accuracy))

    @cached_property
    def guesses(self) -> dict[int, str]:
        def sentence(call: Call) -> str:
            action = self.actions[call.action]
            return action.sentence(action.shown(call.arguments, self._here.page.task.today))

        return {
            step: sentence(call) if call else "No action" for step, call in self._here.trial.guesses.items()
        }

    @cached_property
    def dry_run(self) -> list[Exchange]:
        return dry_run(self._here.trial, self.actions, self._here.page.task.today)

    @cached_property
    def foreseen_world(self) -> list[Receipt]:
        worlds, task = self._here.worlds, self._here.page.task
        tried = (cards[0].attempt for _, cards in self.dry_run)
        return worlds.panel(task, worlds.after(task, self._here.trial.world, tried))

    @cached_property
    def predicted(self) -> dict[int, str]:
        """Each unchanged block's action, from the preview."""
        tree = self._here.trial.search
        previewed = tree.plan.steps if tree and tree.plan else ()
        return {line.step.id: cards[0].in_full for line, cards in self.dry_run if line.step in previewed}

    @property
    def preview_is_stale(self) -> bool:
        tree = self._here.trial.search
        return bool(tree and tree.plan and self.blocks and tree.plan != self.plan)

    @cached_property
    def blocks(self) -> list[Line]:
        """Those that have not been carried out."""
        return self.plan.primaries[len(self._here.trial.begun) :]

    @cached_property
    def branches(self) -> list[Branch]:
        tree = self._here.trial.search
        return branches(tree, self.actions, self._here.page.task.today) if tree and not tree.dry else []

    @cached_property
    def nudges(self) -> dict[int, tuple[tuple[str, tuple[plan_edits.Place, int]], ...]]:
        found = plan_edits.nudges(Plan(steps=tuple(line.step for line in self.blocks))) if self.moves else {}
        return {step: tuple(ways.items()) for step, ways in found.items()}

    @cached_property
    def conversation(self) -> list[Exchange]:
        return conversation(self._here.trial, self.actions, self._here.page.task.today)

    @cached_property
    def world(self) -> list[Receipt]:
        stop = self._here.page
        return self._here.worlds.panel(stop.task, self._here.trial.world) if stop.settings.show_world else []

    @property
    def questions(self) -> Markup:
        return draw_items(
            self._here.page.asked(self.questionnaire.items), self._form.values, self._form.errors
        )

    def text_field(self, label: str, default: str = "", help: str = "") -> Field:
        value, error = self._form.values.get("text", default), self._form.errors.get("text", "")
        return Field(f"{TYPED}text", label, "paragraph", value, error, help)

    def specify_fields(self, action: Action) -> list[Field]:
        """The form starts from the assistant's suggestion, if that was the same action."""
        suggested = [card.shown for card in self.conversation[-1].cards[-1:] if card.action == action.name]
        values = self._form.values or next(iter(suggested), {})
        return parameter_fields(action.schema, action.labels, values, self._form.errors)


def _headings(plan: Plan) -> Plan:
    return Plan(steps=tuple(step.but(children=()) for step in plan.steps))


def _prose(plan: Plan) -> str:
    """The same words, without the structure."""
    return " ".join(line.step.text + "." * (line.step.text[-1:] not in ".!?") for line in plan.lines)
