"""Answering items, on a questionnaire's page or in a trial."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Literal

from app.domain.commands import FormCommand
from app.domain.events import Event
from app.domain.participation.events import AttentionFailed
from app.domain.participation.page import RoutePage
from app.domain.participation.progress import Progress
from app.domain.questionnaires.items.item import Item
from app.domain.values import Answers


class SubmitAnswers(FormCommand):
    do: Literal["answer"] = "answer"


def failed_checks(items: Iterable[Item], answers: Answers) -> list[Item]:
    return [item for item in items if item.fails(answers.get(item.id))]


def attention_failures(page: RoutePage, progress: Progress, failed: Iterable[Item]) -> list[Event]:
    """An event for each attention check among these. One counts once, however often its page is tried."""
    new = [
        item.id
        for item in failed
        if item.check == "attention" and (progress.page, item.id) not in progress.inattentive
    ]
    return [
        AttentionFailed(item=item, excludes=page.study.exclusions.too_many_failed_checks(count))
        for count, item in enumerate(new, len(progress.inattentive) + 1)
    ]


def sample_answers(items: Sequence[Item], rng: Random) -> SubmitAnswers:
    """Any answers that pass the checks."""
    typed: dict[str, str] = {}
    for item in items:
        answer = item.passing_answer if item.check else item.sample_answer(rng)
        typed |= item.as_typed(answer)
    return SubmitAnswers(typed=typed)
