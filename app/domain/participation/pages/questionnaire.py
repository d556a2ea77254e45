"""A page of questions. One with comprehension checks is repeated until they pass or the tries run out."""

from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.participation.commands import Command
from app.domain.participation.pages.attention import attention_failures
from app.domain.participation.pages.page import NOT_HERE, Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import read_answers


def items(stop: RoutePage) -> list[Item]:
    assert stop.definition.kind == "questionnaire"
    return stop.asked(stop.definition.questionnaire.items)


def misunderstood(stop: RoutePage, state: State) -> list[str]:
    return [item.id for item in items(stop) if item.check == "comprehension" and item.id in state.failed]


def decide(stop: RoutePage, state: State, command: Command, context: Context) -> list[e.Event]:
    if command.do != "answer":
        raise Refused(NOT_HERE)
    asked = items(stop)
    answers = read_answers(asked, command.typed)
    failed = [item for item in asked if item.fails(answers.get(item.id))]
    answered = e.Answered(questionnaire=stop.name, answers=answers, failed=tuple(item.id for item in failed))
    return [answered, *attention_failures(stop, state, failed)]


def follow(stop: RoutePage, state: State) -> e.Event | None:
    assert stop.definition.kind == "questionnaire"
    if any(item.check == "screening" and item.id in state.failed for item in items(stop)):
        return e.Ended(ending="screened_out")
    if misunderstood(stop, state):
        return e.Ended(ending="failed_checks") if state.tries >= stop.definition.tries else None
    return e.PageFinished() if state.tries or not items(stop) else None
