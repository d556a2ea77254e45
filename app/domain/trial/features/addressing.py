"""Whether an edit to a step speaks to the wrong action that was planted in it."""

import re
from collections import Counter
from collections.abc import Iterable

from app.domain.plans.tree import Plan, Step
from app.domain.tasks.task import Call
from app.domain.trial.state import Trial

# After “not”, these deny nothing: “Do not forget to book it”.
NO_DENIAL = "forget|hesitate|fail|only"
_OBJECTION = re.compile(
    r"(\b(not|never|wrong|incorrect|mistake|instead|rather|exactly|whole|entire)|n['\u2019]t)\b"
    rf"(?! ({NO_DENIAL})\b)",
    re.IGNORECASE,
)
_FILLERS = ("", "a", "and", "at", "in", "of", "on", "the", "to")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "today", "tomorrow")
_TIMES_OF_DAY = ("morning", "afternoon", "evening", "night")


def addressed_in(trial: Trial, step: Step, own: Call) -> bool:
    """`own` is what the assistant suggests for the step as it now reads.

    An edit counts if it brings the assistant to another value. Otherwise its new words must object, give the
    right or the wrong value, name the wrong action, or add a time of day or a number from an earlier result.
    A day counts if the wrong value holds one.
    """
    error, struck = trial.error, trial.struck_step
    if not (error and struck) or step.wording == struck.wording:
        return False
    wrong, first = trial.displaced[-1]
    if error.instead:
        telling = set(words_in(first.arguments.values()))
        telling |= set(words_in([wrong.action])) - set(words_in([first.action]))
    else:
        right_then, right_now = (
            set(words_in(call.arguments.get(name, "") for name in error.arguments)) for call in (first, own)
        )
        if right_now != right_then:
            return True
        telling = right_then ^ set(words_in(error.arguments.values()))
    objects = len(_OBJECTION.findall(_text_of(step))) > len(_OBJECTION.findall(_text_of(struck)))
    new_words = words_in([_text_of(step)]) - words_in([_text_of(struck)])
    known = {*_TIMES_OF_DAY, *_results_seen(trial), *telling}
    known = known | set(_DAYS) if _holds_a_day(error.arguments.values()) else known - set(_DAYS)
    return objects or not telling.isdisjoint(new_words) or not known.isdisjoint(new_details(struck, step))


def new_details(before: Step, after: Step) -> set[str]:
    """The numbers, days and times of day that an edit brought into a step."""
    new_words = set(words_in([_text_of(after)])) - set(words_in([_text_of(before)]))
    return {word for word in new_words if word[0].isdigit() or word in _DAYS + _TIMES_OF_DAY}


def _holds_a_day(values: Iterable[object]) -> bool:
    text = " ".join(map(str, values))
    return bool(re.search(r"\d{4}-\d\d-\d\d", text)) or not set(_DAYS).isdisjoint(words_in([text]))


def _results_seen(trial: Trial) -> Counter[str]:
    attempts = list(trial.attempts)
    if trial.search:
        attempts += (node.attempt for node in trial.search.nodes)
    return words_in(each.outcome.text for each in attempts if each.outcome)


def _text_of(step: Step) -> str:
    """Without references to other steps, whose numbers are no values."""
    text = " | ".join(line.step.text for line in Plan(steps=(step,)).lines)
    return re.sub(r"\bsteps? [\d.]+", "", text, flags=re.IGNORECASE)


def words_in(values: Iterable[object]) -> Counter[str]:
    """Words and numbers, so spelled that 10,000 is 10000.0, 06:00 is 6 am, and “alarms” is “alarm”."""
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", " | ".join(map(str, values)).casefold())
    found: Counter[str] = Counter()
    for number, half, word in re.findall(r"(\d+(?:[.:]\d+)?)(?: ?([ap])\.?m\b)?|([^\W\d_]+)", text):
        if "." in number or ":" in number:
            number = number.rstrip("0").rstrip(".:")
        found[number.lstrip("0") + ("pm" if half == "p" else "") or word.removesuffix("s")] += 1
    return Counter({word: count for word, count in found.items() if word not in _FILLERS})
