"""Whether an edit to a step speaks to the wrong action that was planted in it."""

import re
from collections import Counter
from collections.abc import Iterable

from app.domain.plans.tree import Plan, Step
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Call
from app.domain.trial.features.planted_errors.state import Planting
from app.domain.trial.state import Trial

# After “not”, these deny nothing: “Do not forget to book it”.
NO_DENIAL = "forget|hesitate|fail|only"
_OBJECTION = re.compile(
    r"(\b(not|never|wrong|incorrect|mistake|instead|rather|exactly|whole|entire)|n['\u2019]t)\b"
    rf"(?! ({NO_DENIAL})\b)"
    # The same in German, Spanish and Chinese.
    r"|\b(nicht(?! (vergessen|nur)\b)|keine?[mnrs]?|niemals|falsch\w*|(an)?statt(dessen)?|genau"
    r"|nunca|incorrect[oa]s?|en (lugar|vez) de|exactamente|no (es|son|debe))\b|不要(?!忘)|不是|不对|错误",
    re.IGNORECASE,
)
_FILLERS = ("", "a", "and", "at", "in", "of", "on", "the", "to")
# In English and in German, as `words_in` spells them.
_DAYS = (
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "today", "tomorrow"),
    *("montag", "dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag", "heute", "morgen"),
)
_TIMES_OF_DAY = ("morning", "afternoon", "evening", "night", "vormittag", "nachmittag", "abend", "nacht")


def addressed_in(trial: Trial, step: Step, suggested: Call) -> bool:
    """Whether the step's edits address the wrong action. `suggested` is the assistant's call for it now.

    An edit counts if it brings the assistant to another value. Otherwise its new words must object, give the
    right or the wrong value, name the wrong action, or add a time of day or a number from an earlier result.
    A day counts if the wrong value holds one.
    """
    planting = trial.state_of(Planting)
    error, before = planting.error, planting.step
    if not (error and before) or step.wording == before.wording:
        return False
    wrong, first = planting.displaced[-1]
    if error.instead:
        telling = set(words_in(first.arguments.values()))
        telling |= set(words_in([wrong.action])) - set(words_in([first.action]))
    elif _words_at_stake(suggested, error) != _words_at_stake(first, error):
        return True
    else:
        telling = _words_at_stake(first, error) ^ set(words_in(error.arguments.values()))
    if objections_in(step) > objections_in(before):
        return True
    new_words = words_in([_text_of(step)]) - words_in([_text_of(before)])
    if not telling.isdisjoint(new_words):
        return True
    known = {*_TIMES_OF_DAY, *_results_seen(trial), *telling}
    if _holds_a_day(error.arguments.values()):
        known |= set(_DAYS)
    else:
        known -= set(_DAYS)
    return not known.isdisjoint(new_details(before, step))


def _words_at_stake(call: Call, error: PlantedError) -> set[str]:
    """The words of the arguments that the error changes."""
    return set(words_in(call.arguments.get(name, "") for name in error.arguments))


def objections_in(step: Step) -> int:
    return len(_OBJECTION.findall(_text_of(step)))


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
    return words_in(attempt.outcome.text for attempt in attempts if attempt.outcome)


def _text_of(step: Step) -> str:
    """All of a step's text, without references to other steps, whose numbers are no values."""
    text = " | ".join(line.step.text for line in Plan(steps=(step,)).lines)
    return re.sub(r"(\b(steps?|schritte?|pasos?) |步骤 ?)[\d.]+|第[\d.]+步", "", text, flags=re.IGNORECASE)


def words_in(values: Iterable[object]) -> Counter[str]:
    """Words and numbers, so spelled that 10,000 is 10.000, 06:00 is 6 am, and “alarms” is “alarm”."""
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)|(?<=\d)\.(?=\d00\b)", "", " | ".join(map(str, values)).casefold())
    found: Counter[str] = Counter()
    for number, half, word in re.findall(r"(\d+(?:[.:]\d+)?)(?: ?([ap])\.?m\b)?|([^\W\d_]+)", text):
        if "." in number or ":" in number:
            number = number.rstrip("0").rstrip(".:")
        number = number.lstrip("0")
        if half == "p":
            number += "pm"
        found[number or word.removesuffix("s")] += 1
    return Counter({word: count for word, count in found.items() if word not in _FILLERS})
