"""The rules that a study must meet when it is written. A stored one is read without them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from app.domain.faults import FaultAt
from app.domain.question_tasks.question import bank_fault
from app.domain.questionnaires.ids import shared_id
from app.domain.settings import Settings
from app.domain.study.factors import MAX_COMBINATIONS
from app.domain.study.mention_rules import mention_faults
from app.domain.study.page_rules import page_faults
from app.domain.trial.clashes import clashes, clashes_with_tasks

if TYPE_CHECKING:
    from app.domain.study.definition import Study


def faults(study: "Study") -> Iterator[str | FaultAt]:
    """The rules that a study breaks. Take only the first, since a later check may rely on an earlier one."""
    yield from _factor_faults(study)
    yield from _cell_faults(study)
    yield from page_faults(study)
    yield from _content_faults(study)
    yield from mention_faults(study)
    for settings in study.all_settings:
        yield from _settings_faults(study, settings)
    for questionnaire in study.trial_questionnaires:
        for item in questionnaire.items:
            if item.check in ("comprehension", "screening"):
                yield f"item {item.id}: a {item.check} check belongs on a questionnaire page"


def _factor_faults(study: "Study") -> Iterator[str]:
    if math.prod(len(factor.levels) for factor in study.factors) > MAX_COMBINATIONS:
        yield f"factors: the levels combine in more than {MAX_COMBINATIONS} ways"
    for one, other in itertools.combinations(study.factors, 2):
        if shared := one.setting_names & other.setting_names:
            yield f"factors: {one.name} and {other.name} both set {min(shared)}"
    if _has_repeats([factor.name for factor in study.factors]):
        yield "factors: two factors have the same name"


def _cell_faults(study: "Study") -> Iterator[str]:
    if len(study.grid) < math.prod(len(factor.levels) for factor in study.between_factors):
        yield "factors: two cells would have the same name; rename a level that has a hyphen"
    named_cells = {*study.targets, *study.left_out, *study.pay.per_cell}
    if unknown := named_cells - set(study.grid):
        yield f"there is no cell {min(unknown)}; the cells are {', '.join(study.grid)}"
    if not study.cells:
        yield "left_out: at least one cell must stay in"
    has_target = [study.target_for(cell) is not None for cell in study.cells]
    if any(has_target) and not all(has_target):
        yield "targets: give every cell a target, or none"


def _content_faults(study: "Study") -> Iterator[str]:
    page_kinds: list[str] = [page.kind for page in study.all_pages]
    if page_kinds[-1] == "break":
        yield "pages: a break needs a page after it"
    if fault := bank_fault(study.questions):
        yield f"questions: {fault}"
    for kind in ("questions", "comparisons"):
        if page_kinds.count(kind) > 1:
            yield f"pages: only one page can be of kind {kind}"
    if _has_repeats([questionnaire.id for questionnaire in study.all_questionnaires]):
        yield "pages: two questionnaires have the same id"
    for in_one_row in (study.trial_questionnaires, study.questionnaires, study.block_questionnaires):
        if name := shared_id(in_one_row):
            yield f"two items have the id {name}; give one of them another"
    if any(task.open for task in study.practice_tasks):
        yield "pages: a practice task needs a fixed plan, so it cannot be open"
    if _has_repeats([task.id for task in study.all_tasks]):
        yield "tasks: two tasks have the same id"
    if study.tasks and len(study.within) > study.task_count:
        yield "factors: there are fewer tasks than within-participant levels"


def _settings_faults(study: "Study", settings: Settings) -> Iterator[str]:
    for reason in (*clashes(settings), *clashes_with_tasks(settings, study.tasks)):
        yield f"settings: {reason}"
    if not settings.assistant_abilities.writes_plans and any(task.open for task in study.tasks):
        yield "tasks: an open task needs assistant llm in every cell"


def _has_repeats(names: Sequence[str]) -> bool:
    return len(set(names)) < len(names)
