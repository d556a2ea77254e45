"""A trial's page: plan, edit, plan questions, execution, execution questions."""

from random import Random

from app.domain.base import (
    MAX_COMMENT_CHARACTERS,
    MAX_PREDICTIONS,
    MAX_STEP_CHARACTERS,
    Refused,
    written,
)
from app.domain.participation import commands as c
from app.domain.participation import events as e
from app.domain.participation.pages.attention import attention_failures
from app.domain.participation.pages.page import NOT_HERE, Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State
from app.domain.questionnaires.questionnaire import Questionnaire, read_answers
from app.domain.trial import editor, enforcement, executors, planning
from app.domain.trial.approval import automatic_approval
from app.domain.trial.executors import hierarchical, search, sequential
from app.domain.trial.features import checklist as requirements
from app.domain.trial.features import dry_run as steering
from app.domain.trial.features import planted_errors as planting
from app.domain.trial.features import uncertainty
from app.domain.trial.state import Trial


def questions(stop: RoutePage, trial: Trial) -> Questionnaire:
    about = "plan" if trial.stage == "plan_questions" else "result"
    asked = stop.study.plan_questions if about == "plan" else stop.study.execution_questions
    if stop.settings.checklist not in (about, "both"):
        return asked
    return asked.but(items=(*requirements.items(stop.task, trial.request, about), *asked.items))


def may_predict_again(trial: Trial) -> bool:
    return sum(attempt.source == "assistant" for attempt in trial.step_attempts) < MAX_PREDICTIONS


def decide(stop: RoutePage, state: State, command: c.Command, context: Context) -> list[e.Event]:
    # Under automatic planning or execution a trial never rests in the stages where these commands count.
    trial = state.trial
    assert trial
    if steered := steering.decide(stop, trial, command, state.seq, context.recall):
        return steered
    match trial.stage, command:
        case "outcome", c.Press(do="next"):
            return [e.PageFinished()]
        case "guessing", c.Specify(do="guess", call=call) if call.action in ("", *stop.task.actions):
            if len(call.model_dump_json()) > MAX_COMMENT_CHARACTERS:
                raise Refused(
                    f"The details can have {MAX_COMMENT_CHARACTERS:,} characters in all. Please shorten them."
                )
            return [e.GuessMade(call=call if call.action else None)]
        case "asking", c.Request(text=text):
            return [e.RequestWritten(request=written(text, MAX_STEP_CHARACTERS, "text"))]
        case "editing" | "revising", _:
            return editor.decide(stop, trial, command, state.seq + 1, context.recall)
        case "plan_questions", c.Press(do="reopen_plan") if stop.settings.planning == "user":
            return [e.PlanReopened()]
        case "plan_questions" | "execution_questions", c.Answer(typed=typed):
            return _answered(stop, state, trial, typed)
        case "deciding", c.Press(do="proceed") if trial.attempts[-1].prediction.kind == "action":
            return [e.ActionApproved(by="participant")]
        case "deciding", c.Press(do="skip"):
            return [e.StepFinished(by="participant", skipped=True)]
        case "deciding", c.Comment(do="feedback", text=text):
            return [e.FeedbackGiven(comment=_comment(trial, text))]
        case "deciding", c.Specify(do="specify", call=call) if call.action in stop.task.actions:
            return [e.ActionSpecified(call=call)]
        case "reviewing", c.Press(do="next_step"):
            return [e.StepFinished(by="participant")]
        case "reviewing", c.Comment(do="retry", text=text):
            restored = trial.world_before_action if stop.settings.retry_restores_world else None
            return [e.StepRetried(comment=_comment(trial, text), world=restored)]
    raise Refused(NOT_HERE)


def follow(stop: RoutePage, state: State) -> e.Event | None:
    trial = state.trial
    if trial is None:
        return _started(stop, state)
    if planted := planting.due(trial):
        return planted
    match trial.stage:
        case "routing":
            return planning.ready_mode(stop)
        case "planning":
            return planning.ready_plan(stop, trial)
        case "between_steps":
            return steering.follow(stop, trial) or executors.next_move(stop, trial)
        case "editing" | "revising":
            return automatic_approval(stop, trial) or steering.follow(stop, trial)
        case "predicting" if stop.settings.decide_first and trial.step not in trial.guesses:
            return e.GuessWanted()
        case "deciding" if stop.settings.assistant == "llm" and (again := enforcement.another_try(trial)):
            return again
        case "deciding" if not trial.runs_as_accepted and (mark := uncertainty.follow(stop, trial)):
            return mark
        case "done" if stop.settings.outcome_feedback and trial.scores:
            return e.OutcomeShown(right=bool(getattr(trial.scores, stop.study.accuracy)))
        case "done":
            return e.PageFinished()
    return _unasked(stop, trial) if trial.awaits == "assistant" else automatic_approval(stop, trial)


def _unasked(stop: RoutePage, trial: Trial) -> e.Event | None:
    """What happens in place of the assistant's turn, if it has no calls or tries left, or no choice."""
    spent = trial.calls >= stop.settings.call_budget
    if trial.search and trial.stage in ("proposing", "judging"):
        no_choice = trial.stage == "judging" and len(trial.search.whole) < 2
        return search.unjudged(trial.search) if spent or no_choice else None
    if spent and not trial.foreseen:
        return e.ExecutionFinished(reason="call_budget")
    if trial.stage == "declaring":
        staged = trial.mode == "hierarchical"
        return (
            hierarchical.without_a_declaration(trial) if staged else sequential.without_a_declaration(trial)
        )
    return None


def _started(stop: RoutePage, state: State) -> e.TrialStarted:
    task, settings, mistake = stop.task, stop.settings, None
    if settings.assistant == "scripted" and task.script.mistake:
        drawn = Random(f"{state.seed}:{task.id}").random() < task.script.mistake.rate
        mistake = {"drawn": drawn, "always": True, "never": False}[settings.scripted_mistakes]
    return e.TrialStarted(
        task=task.id,
        position=stop.position,
        levels=stop.levels[0],
        assistant=settings.assistant,
        mistake=mistake,
        world=task.starting_world,
        open=task.open,
        mode=settings.mode,
        enforced=settings.enforced,
        error=planting.draw(task, settings, stop.position, state.seed),
    )


def _answered(stop: RoutePage, state: State, trial: Trial, typed: dict[str, str]) -> list[e.Event]:
    asked = stop.asked(questions(stop, trial).items)
    answers = read_answers(asked, typed)
    failed = [item for item in asked if item.fails(answers.get(item.id))]
    answered = e.TrialAnswered(
        about="plan" if trial.stage == "plan_questions" else "execution",
        answers=answers,
        failed=tuple(item.id for item in failed),
    )
    return [answered, *attention_failures(stop, state, failed)]


def _comment(trial: Trial, text: str) -> str:
    if not may_predict_again(trial):
        raise Refused(
            f"The assistant has made {MAX_PREDICTIONS} suggestions for this step, which is the limit."
        )
    return written(text, MAX_COMMENT_CHARACTERS, "text")
