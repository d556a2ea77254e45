"""Why a draft may not follow a version that people have taken.

Counts and analyses pool people by the names of their cell and their levels, over all versions. So those
names must stay, and none may come to stand for what another one did. A condition's wording may be improved.
"""

from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

from app.domain.settings import PIPED_SETTINGS, PROMPTS, Settings
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import factor_label, level_label
from app.domain.study.level_marks import Aspect, marks_of
from app.domain.study.marks import ByName, Marks, has_most_of, is_respelled, leans_over, only_in

_WAY_OUT = (
    "Undo that change, or clone the study if the change is meant. The clone has this draft and begins with"
    " no participants, and this study keeps its data."
)
# A text that has this share of the words that only another one had is that one, but for a slip.
_NEARLY_ALL = 0.9


class _Swap(NamedTuple):
    # A factor and two of its levels, or two factors. The last has lost its meaning to the one before it.
    names: tuple[str, ...]
    sentence: str


def conflict(taken: Study, draft: Study, latest: Study | None = None) -> str | None:
    """All are to have their models and prompts written out, as a version has.

    What the `latest` version has changed already is not held against the draft. An earlier release let it
    through, and no draft can mend it.
    """
    latest = latest or taken
    if taken.design == draft.design:
        past = {swap.names for swap in _swaps(taken, latest)} if taken.design == latest.design else set()
        swap = next((swap for swap in _swaps(taken, draft) if swap.names not in past), None)
        if not swap:
            return None
        return f"{swap.sentence} The data would pool people who had different conditions. {_WAY_OUT}"
    if latest.design == draft.design:
        return None
    if sorted(taken.design) == sorted(draft.design):
        return (
            "People have taken part with the factors in another order, from which the cells have their names."
            f" Put them back in the order {', '.join(taken.factor)}, or clone the study."
        )
    reason = "People have taken part with other factors or levels, so their cells could not be compared."
    return f"{reason} {_WAY_OUT}"


def passed_labels(taken: Study, draft: Study) -> Iterator[str]:
    """Labels pool nobody, and may have been wrong before. But the report calls each group by its latest."""
    for factor in taken.factors:
        now = draft.factor.get(factor.name, factor)
        owners = {level_label(factor, level): level for level in factor.levels}
        for level in now.levels:
            label = level_label(now, level)
            if owners.get(label, level) != level:
                yield f"“{label}” was the label of {owners[label]}, and is now that of {level}."


def _swaps(taken: Study, draft: Study) -> Iterator[_Swap]:
    settings = {name for study in (taken, draft) for factor in study.factors for name in factor.setting_names}
    before = {factor.name: marks_of(taken, factor, settings) for factor in taken.factors}
    after = {factor.name: marks_of(draft, factor, settings) for factor in draft.factors}
    for factor in taken.factors:
        yield from _among_levels(factor, before[factor.name], after[factor.name])
    for one, other in permutations(taken.factors, 2):
        for aspect, had in before[one.name].items():
            has_passed = had == after[other.name].get(aspect) != before[other.name].get(aspect)
            if _varies(had) and has_passed and after[one.name].get(aspect) != had:
                sentence = f"The factor {other.name} now varies {_in_words(aspect)} as {one.name} did."
                yield _Swap((other.name, one.name), sentence)


def _among_levels(
    factor: Factor, before: Mapping[Aspect, ByName], after: Mapping[Aspect, ByName]
) -> Iterator[_Swap]:
    for level, other in permutations(factor.levels, 2):
        still_differ = any(marks[level] != marks[other] for marks in after.values())
        for aspect, old in before.items():
            new = after.get(aspect)
            if new and _has_taken_over(old, new, level, other):
                is_exchanged = _has_taken_over(old, new, other, level) or new[level] != new[other]
                if is_exchanged or not still_differ or not _may_be_shared(aspect, old[level], new[level]):
                    yield _Swap(
                        (factor.name, level, other),
                        f"In “{factor_label(factor)}”, the condition with the short name {level} now has"
                        f" {_in_words(aspect)} that {other} had when people took part.",
                    )


def _has_taken_over(old: ByName, new: ByName, level: str, other: str) -> bool:
    """Whether a level is now, in one respect, what the other was and it was not."""
    if old[level] == old[other] or new[level] == old[level]:
        return False
    if new[level] == old[other]:
        return True
    own, others = only_in(old[level], old[other]), only_in(old[other], old[level])
    distinctive = only_in(new[level], new[other])
    has_most = has_most_of(old, new, level, other)
    if leans_over(old, new, level, other) and (has_most or leans_over(old, new, other, level)):
        return True
    if not others or distinctive & own or only_in(new[other], new[level]) & others:
        return False
    gained = only_in(new[level], old[level])
    return (gained & others).total() >= _NEARLY_ALL * others.total()


def _may_be_shared(aspect: Aspect, old: Marks, new: Marks) -> bool:
    """Whether two levels that still differ otherwise may become alike in this respect."""
    if aspect.kind in ("parts", "advice"):
        return True
    is_prose = aspect.kind != "setting" or aspect.name in (*PROMPTS, *PIPED_SETTINGS)
    return is_prose and is_respelled(old, new)


def _varies(marks: ByName) -> bool:
    return len(set(marks.values())) > 1


def _in_words(aspect: Aspect) -> str:
    if aspect.kind == "setting":
        return f"the setting “{Settings.model_fields[aspect.name].title or aspect.name}”"
    return {
        "text": f"the wording of the text {aspect.name}",
        "texts": "the texts",
        "phrases": "the phrases",
        "advice": f"the advice on {aspect.name}",
        "parts": "the pages, passages, items or tasks",
    }[aspect.kind]
