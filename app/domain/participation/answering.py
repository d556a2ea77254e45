"""Answering items, on a questionnaire's page or in a trial."""

import hashlib
from collections.abc import Iterable, Mapping
from random import Random
from typing import Literal, NamedTuple

from app.domain.base import Refused
from app.domain.commands import FormCommand
from app.domain.events import Event
from app.domain.participation.asking import Asking
from app.domain.participation.events import AttentionFailed
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.phrases import _, ngettext
from app.domain.questionnaires.items.item import Check, Item
from app.domain.questionnaires.presentation import item_order_name, order_name, shown_name
from app.domain.values import Answers


class SubmitAnswers(FormCommand):
    do: Literal["answer"] = "answer"


class NotYet(Refused):
    """The page cannot be left yet, and that is no fault of the participant's."""


class Submission(NamedTuple):
    """What a form gives, once it is taken."""

    answers: Answers
    failed: list[Check]
    presentation: Answers

    @property
    def failed_ids(self) -> tuple[str, ...]:
        return tuple(check.id for check in self.failed)


def submitted(
    asking: Asking, typed: Mapping[str, str], is_optional: bool = False, timed_out: bool = False
) -> Submission:
    """Reads a form. A refusal marks every item that needs another look.

    Once the time has run out nothing is refused, and whatever can be read is kept.
    """
    items = asking.items(typed)
    unseen = {item.id for item in items if is_new(asking, item, typed)}
    seen = [item for item in items if item.id not in unseen]
    answers, reasons = _read(seen, typed, asking.language)
    if reasons and not timed_out:
        raise refusal_of(reasons)
    if unseen and not timed_out:
        raise NotYet(_("Your answers have brought up something more. Please look at it before you go on."))
    failed = [check for item in seen for check in item.failures(answers.get(item.id))]
    return Submission(answers, failed, presentation(asking, seen, is_optional))


def refusal_of(reasons: Mapping[str, str]) -> Refused:
    """`reasons` says why each answer will not do, by the name of its field."""
    message = ngettext(
        "One question needs another look. Your other answers are still here.",
        "{count} questions need another look. Your other answers are still here.",
        len(reasons),
    )
    return Refused(message, reasons)


def _read(items: Iterable[Item], typed: Mapping[str, str], language: str) -> tuple[Answers, dict[str, str]]:
    """The answers as far as they can be read, and by each item's id why its answer will not do."""
    answers: Answers = {}
    reasons: dict[str, str] = {}
    for item in items:
        try:
            answer = item.answer_in(typed, language)
            if answer is not None:
                answers[item.id] = answer
                item.check_complete(answer)
            elif item.required and item.is_question:
                reasons[item.id] = _("Please answer this question.")
        except Refused as refusal:
            reasons[item.id] = str(refusal)
    return answers, reasons


def presentation(asking: Asking, shown: list[Item], is_optional: bool) -> Answers:
    """What the log keeps of how the items were shown."""
    questionnaire = asking.questionnaire
    ids = [item.id for item in shown if item not in asking.added]
    noted: Answers = {
        shown_name(item.id): int(item.id in ids)
        for item in questionnaire.items
        if is_optional or item.is_conditional
    }
    noted |= {order_name(item.id): item.order for item in shown if item.order}
    if questionnaire.shuffle and ids:
        noted[item_order_name(questionnaire.id)] = [*ids]
    return noted


def receipt(follow_up: Item) -> str:
    """What a form sends back to say that it showed a follow-up, in these very words."""
    return hashlib.sha256(follow_up.model_dump_json().encode()).hexdigest()[:8]


def is_new(asking: Asking, item: Item, typed: Mapping[str, str]) -> bool:
    """Whether this is a follow-up that the form did not show, or showed with another answer quoted in it."""
    if item.id not in asking.parents:
        return False
    if sent := typed.get(shown_name(item.id)):
        return sent != receipt(item)
    return not any(text for name, text in typed.items() if name.partition(".")[0] == item.id)


def attention_failures(page: RoutePage, progress: Progress, failed: Iterable[Check]) -> list[Event]:
    """An event for each attention check among these. One counts once, however often its page is tried."""
    new = [
        check.id
        for check in failed
        if check.kind == "attention" and (progress.page, check.id) not in progress.inattentive
    ]
    return [
        AttentionFailed(item=item, excludes=page.study.exclusions.too_many_failed_checks(count))
        for count, item in enumerate(new, len(progress.inattentive) + 1)
    ]


def sample_answers(asking: Asking, rng: Random) -> SubmitAnswers:
    """Any answers that pass the checks, to the follow-ups that they bring up too."""
    typed: dict[str, str] = {}
    answered: set[str] = set()
    while items := [item for item in asking.items(typed) if item.id not in answered]:
        for item in items:
            typed |= item.as_typed(item.made_to_pass(item.sample_answer(rng)), asking.language)
            answered.add(item.id)
    typed |= {shown_name(item.id): receipt(item) for item in asking.items(typed) if item.id in asking.parents}
    return SubmitAnswers(typed=typed)
