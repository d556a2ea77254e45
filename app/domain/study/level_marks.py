"""What makes a level what it is: its settings, its texts, its advice, and the parts that only it is shown."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from app.domain.base import Value
from app.domain.conditions import Rule, tests_in
from app.domain.participation.facts import Facts
from app.domain.settings import PIPED_SETTINGS, PROMPTS
from app.domain.study.advice_keys import levels_meant_by
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.marks import Marks, words_of

# Planlab sets this by itself, to whatever each level's endpoint accepts.
_NO_PART_OF_A_CONDITION = {"answer_format"}
_LIKELIHOOD = {False: 0, None: 1, True: 2}


class Aspect(NamedTuple):
    """One respect in which a factor's levels can differ."""

    kind: Literal["setting", "text", "texts", "phrases", "advice", "parts"]
    # It tells aspects of one kind apart.
    name: str = ""


def marks_of(study: Study, factor: Factor, settings: set[str]) -> dict[Aspect, dict[str, Marks]]:
    """By aspect, the marks of each level. A level that does not change one of `settings` has the study's."""
    marks: defaultdict[Aspect, dict[str, Marks]] = defaultdict(lambda: dict.fromkeys(factor.levels, ()))
    for aspect, level, words in (
        *_of_settings(study, factor, settings),
        *_of_texts(factor),
        *_of_advice(study, factor),
        *_of_parts(study, factor),
    ):
        marks[aspect][level] += words
    return dict(marks)


_Found = Iterator[tuple[Aspect, str, Marks]]


def _of_settings(study: Study, factor: Factor, names: set[str]) -> _Found:
    for level, changes in factor.levels.items():
        values = study.settings.but(**changes).model_dump(mode="json")
        for name in sorted(names - _NO_PART_OF_A_CONDITION):
            is_prose = name in (*PROMPTS, *PIPED_SETTINGS)
            yield (
                Aspect("setting", name),
                level,
                words_of(values[name]) if is_prose else (repr(values[name]),),
            )


def _of_texts(factor: Factor) -> _Found:
    for name, wordings in factor.texts.items():
        for level, wording in wordings.items():
            yield Aspect("text", name), level, words_of(wording)
            # Together, they are known again even under new names.
            yield Aspect("texts"), level, words_of(wording)
    for level, phrases in factor.phrases.items():
        yield Aspect("phrases"), level, words_of(phrases)


def _of_advice(study: Study, factor: Factor) -> _Found:
    keys = {key for stimulus in study.stimuli for key in stimulus.advice}
    getting = {
        key: {levels.get(factor.name) for levels in levels_meant_by(key, study.factors)} for key in keys
    }
    for stimulus in study.stimuli:
        for key, advice in sorted(stimulus.advice.items()):
            for level in getting[key] & factor.levels.keys():
                yield Aspect("advice", stimulus.id), str(level), words_of(advice)


def _of_parts(study: Study, factor: Factor) -> _Found:
    parts = list(_parts_for_some_levels(study, factor))
    copies, seen = Counter(words for words, _ in parts), Counter[Marks]()
    for words, levels in parts:
        seen[words] += 1
        name = " ".join(words)
        for level in levels:
            # One by one, a small part counts too. Together, they are known again after an edit.
            yield Aspect("parts", name), level, ("shown",)
            yield Aspect("parts"), level, words
            if copies[words] > 1:
                # Levels may differ only in when they are shown the same thing.
                yield Aspect("parts", f"{seen[words]} of {copies[words]}: {name}"), level, ("shown",)


def _parts_for_some_levels(study: Study, factor: Factor) -> Iterator[tuple[Marks, list[str]]]:
    """The words of each page, passage, item, task or message whose rule favours some levels, with those."""
    parts = (study.pages, study.tasks, study.plan_questions, study.execution_questions)
    for part, rule in _with_rules(parts):
        if all(study.factor_behind(test.key) != factor.name for test in tests_in(rule)):
            continue
        chance = {
            level: _LIKELIHOOD[Facts(study, {factor.name: level}).allow(rule)] for level in factor.levels
        }
        favoured = [level for level in factor.levels if chance[level] > min(chance.values())]
        yield words_of(part.model_dump(mode="json", exclude={"when"})), favoured


def _with_rules(part: object) -> Iterator[tuple[Value, Rule]]:
    if isinstance(part, tuple):
        for entry in part:
            yield from _with_rules(entry)
    elif isinstance(part, Value):
        if rule := getattr(part, "when", None):
            yield part, rule
        for _, value in part:
            yield from _with_rules(value)
