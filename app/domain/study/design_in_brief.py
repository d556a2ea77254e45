"""A study's design in one line, like “2 by 2 between people, 6 tasks”."""

from collections.abc import Iterator, Sequence

from app.domain.base import counted
from app.domain.study.definition import Study
from app.domain.study.factors import Factor

_TIMES = " \N{MULTIPLICATION SIGN} "


def design_in_brief(study: Study) -> str:
    return ", ".join([_conditions(study), *_amounts(study)])


def _conditions(study: Study) -> str:
    between = study.between_factors
    within = [factor for factor in study.factors if factor.within]
    if between and within:
        return f"{_sizes(between)} between{_TIMES}{_sizes(within)} within people"
    if not study.factors:
        return "One condition"
    sizes = _sizes(study.factors)
    if len(study.factors) == 1:
        sizes += " conditions"
    return f"{sizes} {'between' if between else 'within'} people"


def _sizes(factors: Sequence[Factor]) -> str:
    return _TIMES.join(str(len(factor.levels)) for factor in factors)


def _amounts(study: Study) -> Iterator[str]:
    """What one person does, practice aside."""
    if study.task_count:
        yield counted(study.task_count, "task")
    for pool in study.stimulus_pools.values():
        if pool.places and not pool.page.practice:
            repeats = len(study.block_levels) if pool.placed.is_in_block else 1
            noun = "recorded run" if all(stimulus.run for stimulus in pool.stimuli) else "question"
            yield counted(pool.places * repeats, noun)
    if page := study.questions_page:
        yield counted(page.count or len(study.questions), "question")
    if breaks := len(study.breaks):
        yield counted(breaks + 1, "sitting")
