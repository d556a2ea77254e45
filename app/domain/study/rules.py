"""The rules that a study must meet when it is written. A stored one is read without them."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from app.domain.faults import FaultAt, Location
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.trials import PracticePage
from app.domain.question_tasks.question import bank_fault
from app.domain.questionnaires.ids import shared_id
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.factors import MAX_COMBINATIONS
from app.domain.study.mention_rules import mention_faults
from app.domain.study.page_rules import page_faults
from app.domain.tasks.task import Task
from app.domain.trial.clashes import all_clashes, clashing_settings
from app.domain.values import Levels

if TYPE_CHECKING:
    from app.domain.study.definition import Study

_OF_TRIALS = ("plan_questions", "execution_questions")


def faults(study: "Study") -> Iterator[FaultAt]:
    """The rules that a study breaks. Take only the first, since a later check may rely on an earlier one."""
    yield from _factor_faults(study)
    yield from _cell_faults(study)
    yield from page_faults(study)
    yield from _content_faults(study)
    yield from _id_faults(study)
    yield from mention_faults(study)
    for levels in study.all_levels:
        yield from _settings_faults(study, levels)
    for field in _OF_TRIALS:
        for index, item in enumerate(getattr(study, field).items):
            if item.check in ("comprehension", "screening"):
                reason = f"item {item.id}: a {item.check} check belongs on a questionnaire page"
                yield FaultAt((field, "items", index, "check"), reason)


def places_of_name(study: "Study", name: str) -> list[Location]:
    """Where the factors, items and scales with this name stand."""
    found: list[Location] = []
    for index, factor in enumerate(study.factors):
        if factor.name == name:
            found.append(("factors", index, "name"))
    for location, questionnaire in _questionnaires(study):
        for field in ("items", "scales"):
            for index, entry in enumerate(getattr(questionnaire, field)):
                if entry.id == name:
                    found.append((*location, field, index, "id"))
    return found


def _questionnaires(study: "Study") -> Iterator[tuple[Location, Questionnaire]]:
    yield from (((field,), getattr(study, field)) for field in _OF_TRIALS)
    for placed in study.outline:
        if isinstance(placed.page, QuestionnairePage):
            yield (*placed.location, "questionnaire"), placed.page.questionnaire
    for asked in study.stimulus_questionnaires:
        pools = study.stimulus_pools.items()
        yield next((*at, "questionnaire") for at, pool in pools if pool.page.questionnaire == asked), asked


def _factor_faults(study: "Study") -> Iterator[FaultAt]:
    if math.prod(len(factor.levels) for factor in study.factors) > MAX_COMBINATIONS:
        yield FaultAt(("factors",), f"the levels combine in more than {MAX_COMBINATIONS} ways")
    for (first, one), (index, other) in itertools.combinations(enumerate(study.factors), 2):
        if shared := one.setting_names & other.setting_names:
            name = min(shared)
            earlier, later = (_first_setting(study, at, name) for at in (first, index))
            yield FaultAt(later, f"{one.name} and {other.name} both set {name}", [earlier])
        if one.name == other.name:
            yield FaultAt(
                ("factors", index, "name"), "two factors have the same name", [("factors", first, "name")]
            )


def _first_setting(study: "Study", index: int, name: str) -> Location:
    """Where a factor first changes a setting."""
    level = next(level for level, changes in study.factors[index].levels.items() if name in changes)
    return "factors", index, "levels", level, name


def _cell_faults(study: "Study") -> Iterator[FaultAt]:
    if len(study.grid) < math.prod(len(factor.levels) for factor in study.between_factors):
        first, *others = (
            ("factors", index, "levels", level, "[key]")
            for index, factor in enumerate(study.factors)
            for level in factor.levels
            if "-" in level and not factor.within
        )
        yield FaultAt(first, "two cells would have the same name; rename a level that has a hyphen", others)
    naming_cells: dict[Location, Iterable[str]] = {
        ("targets",): study.targets,
        ("left_out",): study.left_out,
        ("pay", "per_cell"): study.pay.per_cell,
    }
    for location, cells in naming_cells.items():
        for index, cell in enumerate(cells):
            if cell not in study.grid:
                at = (*location, index if location == ("left_out",) else cell)
                yield FaultAt(at, f"there is no cell {cell}; the cells are {', '.join(study.grid)}")
    if not study.cells:
        yield FaultAt(("left_out",), "at least one cell must stay in")
    has_target = [study.target_for(cell) is not None for cell in study.cells]
    if any(has_target) and not all(has_target):
        lacking = [("targets", cell) for cell in study.cells if study.target_for(cell) is None]
        yield FaultAt(lacking[0], "give every cell a target, or none", lacking[1:])


def _content_faults(study: "Study") -> Iterator[FaultAt]:
    last = study.outline[-1]
    if last.page.kind == "break":
        yield FaultAt(last.location, "a break needs a page after it")
    if fault := bank_fault(study.questions):
        yield FaultAt(("questions",), fault)
    for kind in dict.fromkeys(page.kind for page in study.all_pages if page.is_once_in_a_study):
        for placed in [one for one in study.outline if one.page.kind == kind][1:]:
            yield FaultAt((*placed.location, "kind"), f"only one page can be of kind {kind}")
    for location, task in _practice_tasks(study):
        if task.open:
            yield FaultAt((*location, "open"), "a practice task needs a fixed plan, so it cannot be open")


def _id_faults(study: "Study") -> Iterator[FaultAt]:
    yield from _repeats(_questionnaires(study), "two questionnaires have the same id")
    rows = [study.trial_questionnaires, study.questionnaires, study.block_questionnaires]
    for in_one_row in (*rows, *([asked] for asked in study.stimulus_questionnaires)):
        if name := shared_id(in_one_row):
            reason = f"two items have the id {name}; give one of them another"
            *others, last = places_of_name(study, name)
            yield FaultAt(last, reason, others)
    scored = [(("tasks", index), task) for index, task in enumerate(study.tasks)]
    yield from _repeats([*scored, *_practice_tasks(study)], "two tasks have the same id")


def _practice_tasks(study: "Study") -> Iterator[tuple[Location, Task]]:
    for placed in study.outline:
        if isinstance(placed.page, PracticePage):
            yield (*placed.location, "task"), placed.page.task


def _repeats(parts: Iterable[tuple[Location, Questionnaire | Task]], reason: str) -> Iterator[FaultAt]:
    first: dict[str, Location] = {}
    for location, part in parts:
        if first.setdefault(part.id, location) != location:
            yield FaultAt((*location, "id"), reason, [(*first[part.id], "id")])


def _settings_faults(study: "Study", levels: Levels) -> Iterator[FaultAt]:
    settings = study.settings_for(levels)
    for reason in all_clashes(settings, study.tasks):
        names = clashing_settings(settings, study.tasks, reason)
        first, *others = [_place_of_setting(study, levels, name) for name in names] or [("settings",)]
        yield FaultAt(first, reason, others)
    for index, task in enumerate(study.tasks):
        if task.open and not settings.assistant_abilities.writes_plans:
            assistant = _place_of_setting(study, levels, "assistant")
            yield FaultAt(
                ("tasks", index, "open"), "an open task needs assistant llm in every cell", [assistant]
            )


def _place_of_setting(study: "Study", levels: Levels, name: str) -> Location:
    """Where someone with these levels has a setting's value from."""
    for index, factor in enumerate(study.factors):
        if name in factor.levels[levels[factor.name]]:
            return "factors", index, "levels", levels[factor.name], name
    return "settings", name
