"""Two plans for one question or task, side by side in random order."""

from random import Random

from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.participation.commands import Command
from app.domain.participation.pages.page import NOT_HERE, Context
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State


def plans(stop: RoutePage) -> dict[str, str]:
    if stop.question_id:
        return {plan.id: plan.text for plan in stop.question.plans}
    return stop.task.rival_plans


def decide(stop: RoutePage, state: State, command: Command, context: Context) -> list[e.Event]:
    if command.do != "prefer" or not (pair := state.pair):
        raise Refused(NOT_HERE)
    preferred = {"a": pair.left, "b": pair.right}.get(command.choice)
    return [e.PlanPreferred(choice=command.choice, plan=preferred), e.PageFinished()]


def follow(stop: RoutePage, state: State) -> e.Event | None:
    if state.pair:
        return None
    about = stop.question_id or stop.task_id
    left, right = Random(f"{state.seed}:pair:{about}").sample(list(plans(stop)), 2)
    return e.PlansShown(
        about="question" if stop.question_id else "task",
        id=about,
        position=stop.position,
        left=left,
        right=right,
    )
