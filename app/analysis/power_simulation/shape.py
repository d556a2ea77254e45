"""The rows that a study gives a test, person by person, as its own assignment and scheduling deal them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.conditions import COMPARISONS
from app.domain.participation.judging.advice import advice_key, level_names
from app.domain.participation.judging.deciding import advice_is_right
from app.domain.participation.route_so_far import order_key
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study import schedule
from app.domain.study.assignment import choose_place
from app.domain.study.definition import Study
from app.domain.study.hypotheses.plan import Filter, Plan
from app.domain.study.judged import Judged
from app.domain.study.schedule import Place
from app.domain.trial.features.planted_errors.choosing import ErrorSettings, eligible
from app.domain.values import Levels

# What is known of a row before anyone answers, by the export's column.
Facts = dict[str, str | int | bool | None]

_KNOWN = {
    "participants": (),
    "blocks": ("block",),
    "trials": ("block", "position", "task", "task_risk"),
    "judgements": ("block", "position", "stimulus", "went_right", "advice_shown", "advice_right"),
    "attempts": ("position", "question", "topic"),
}
_OF_PLANTED_ERRORS = ("error_met", "error_caught", "error_mended")
# The measures that only some judgements have, and what must hold of those.
_NEEDS: dict[str, Facts] = {
    "agreement": {"advice_shown": True},
    "switched_to_advice": {"advice_shown": True},
    "over_reliance": {"advice_shown": True, "advice_right": False},
    "resisted_wrong_advice": {"advice_shown": True, "advice_right": False},
    "under_reliance": {"advice_shown": True, "advice_right": True},
    "took_right_advice": {"advice_shown": True, "advice_right": True},
    "false_alarm": {"went_right": True},
    **{
        name: {"went_right": False}
        for name in ("hit", "fault_found", "step_accuracy", "step_distance", "step_offset", "opened_faulty")
    },
}
# Whether a row has one of these also depends on what the participant did.
_AFTER_SOME_ANSWERS = (
    *("switched_to_advice", "took_right_advice", "resisted_wrong_advice"),
    *("step_accuracy", "step_distance", "step_offset", "seconds_to_intervention"),
)
_PEOPLE_LOOKED_AT = 24


class Row(NamedTuple):
    facts: Facts
    # Its place among the plan's groups.
    group: int
    # That it has the outcome. This is below 1 where an error is planted at random.
    chance: float


class Shape:
    """The people of a simulated study, in the order in which they arrive. It is the same for any seed."""

    def __init__(self, study: Study, plan: Plan) -> None:
        self.study, self.plan = study, plan
        self._people: list[list[Row]] = []
        self._taken: Counter[Place] = Counter()
        self._rng = Random("power")
        self._judged = Judged(study)
        self._group = {group: index for index, group in enumerate(plan.groups)}
        self._strata = set(plan.strata)
        self._exact = [test for test in plan.filters if self._is_known(test)]
        # The filters that depend on what people do, so that only their share can be assumed.
        self.assumed_filters = [test for test in plan.filters if test not in self._exact]
        self._error_chances: dict[tuple[object, ...], float] = {}

    def people(self, count: int) -> list[list[Row]]:
        """The rows of each of the first `count` people. Someone in a cell that is not compared has none."""
        while len(self._people) < count:
            place = choose_place(self.study, self._taken, self._rng)
            self._taken[place] += 1
            rows = map(self._row, self._scheduled(place, seed=len(self._people)))
            self._people.append([row for row in rows if row])
        return self._people[:count]

    @cached_property
    def _some_people(self) -> list[list[Row]]:
        people = self.people(max(_PEOPLE_LOOKED_AT, 2 * len(self.study.cells)))
        if not any(people):
            raise Refused(f"As the study is set up, nobody gives a value that {self.plan.id} is about.")
        return people

    @property
    def rows_per_person(self) -> float:
        return sum(map(len, self._some_people)) / len(self._some_people)

    @property
    def is_repeated(self) -> bool:
        """Whether anyone gives several values."""
        return any(len(rows) > 1 for rows in self._some_people)

    @property
    def is_within(self) -> bool:
        return any(side.is_within for side in self.plan.compared)

    @property
    def repeats_conditions(self) -> bool:
        """Whether anyone gives several values in one of the compared conditions."""
        return any(len({row.group for row in rows}) < len(rows) for rows in self._some_people)

    @property
    def has_planted_errors(self) -> bool:
        """Whether only the trials with a planted error have the outcome."""
        return self.plan.table == "trials" and self.plan.outcome.column in _OF_PLANTED_ERRORS

    @property
    def filters_people(self) -> bool:
        """Whether `only` leaves out whole people, by their answers, from a table of several rows each."""
        of_people = any(test.measure.table == "participants" for test in self.assumed_filters)
        return of_people and self.plan.table != "participants"

    @property
    def filters_rows(self) -> bool:
        """Whether answers decide which rows count."""
        plan = self.plan
        is_partial = plan.outcome.column in _AFTER_SOME_ANSWERS or (
            (plan.table, plan.outcome.column) == ("trials", "false_alarm")
        )
        return is_partial or any(test.measure.table == plan.table for test in self.assumed_filters)

    @property
    def target(self) -> int | None:
        """The people that the study takes, if every cell has a target."""
        targets = [self.study.target_for(cell) or 0 for cell in self.study.cells]
        return sum(targets) if all(targets) else None

    def _is_known(self, test: Filter) -> bool:
        column = test.measure.column
        if column in (*self.study.factor, "condition"):
            return True
        if column == "position" and self.plan.table == "judgements" and schedule.page_orders(self.study, 0):
            return False
        return test.measure.is_of_design and (column in _KNOWN[test.measure.table] or column[:4] == "tag.")

    def _row(self, facts: Facts) -> Row | None:
        plan = self.plan
        levels = tuple(str(facts[name]) for name in plan.factors)
        group, stratum = levels[: len(plan.compared)], levels[len(plan.compared) :]
        if group not in self._group or stratum not in self._strata:
            return None
        if not all(_passes(test, facts.get(test.measure.column)) for test in self._exact):
            return None
        needs = _NEEDS.get(plan.outcome.column, {}) if plan.table == "judgements" else {}
        if any(facts[name] is not wanted for name, wanted in needs.items()):
            return None
        chance = self._chance_of_error(facts) if self.has_planted_errors else 1.0
        return Row(facts, self._group[group], chance) if chance else None

    def _chance_of_error(self, facts: Facts) -> float:
        levels = {name: str(facts[name]) for name in self.study.factor}
        task, position = str(facts["task"]), str(facts["position"])
        key = (task, position, *levels.values())
        if key not in self._error_chances:
            settings = self.study.settings_for(levels)
            own = settings.of(ErrorSettings)
            is_chosen = not own.chosen_trials or not own.chosen_trials.isdisjoint({task, position})
            has_one = is_chosen and eligible(self.study.task[task], settings)
            self._error_chances[key] = own.error_rate if has_one else 0.0
        return self._error_chances[key]

    def _scheduled(self, place: Place, seed: int) -> Iterator[Facts]:
        study, table = self.study, self.plan.table
        person: Facts = {"condition": place.cell, **study.cells[place.cell]}
        blocks = schedule.blocks(study, place)
        if table == "participants":
            yield person
        elif table == "blocks":
            for number, levels in enumerate(blocks, 1):
                yield {"block": number, **person, **levels}
        elif table == "trials":
            for position, slot in enumerate(schedule.schedule(study, place, seed), 1):
                of_block = {name: slot.levels[name] for name in study.block_factors}
                facts: Facts = {"task": slot.task, "task_risk": study.task[slot.task].risk}
                block = blocks.index(of_block) + 1 if blocks else None
                yield {"position": position, "block": block, **facts, **person, **slot.levels}
        elif table == "judgements":
            for position, facts in enumerate(self._judgements(place, seed), 1):
                yield {"position": position, **facts, **person}
        else:
            for position, name in enumerate(schedule.draw_questions(study, seed), 1):
                yield {"position": position, "question": name, "topic": study.question[name].topic, **person}

    def _judgements(self, place: Place, seed: int) -> Iterator[Facts]:
        drawn = schedule.stimuli(self.study, place, seed)
        blocks = range(len(self.study.block_levels) + 1)
        pages = [(pool.placed.location, block) for block in blocks for pool in self._judged.pools]
        # The pages inside a block page come block by block.
        for location, block in sorted(pages, key=lambda page: int(page[0][1])):
            for slot in drawn.get(order_key(location, block), ()):
                levels = self.study.cells[place.cell] | slot.levels
                facts = _of_stimulus(self.study, self.study.stimulus[slot.stimulus], levels)
                yield {"block": block or None, **facts, **levels}


def _of_stimulus(study: Study, stimulus: Stimulus, levels: Levels) -> Facts:
    facts: Facts = {"stimulus": stimulus.id, "went_right": None, "advice_shown": None, "advice_right": None}
    facts |= {f"tag.{name}": value for name, value in stimulus.tags.items()}
    if stimulus.run:
        return facts | {"went_right": stimulus.run.went_right}
    facts["advice_shown"] = advice_key(stimulus, study.factor, levels, study.settings_for(levels)) is not None
    # As in the export, advice that someone does not see is right or wrong too, if all levels agree on it.
    own = stimulus.advice_key(name for name, _ in level_names(study.factor, levels))
    advised = {stimulus.advised_by(key) for key in ([own] if own else stimulus.advice)}
    if len(advised) == 1:
        facts["advice_right"] = advice_is_right(stimulus, advised.pop(), study.language)
    return facts


def _passes(test: Filter, value: str | int | None) -> bool:
    if value is None:
        return False
    if compare := COMPARISONS.get(test.operator):
        return compare(float(value), float(test.values[0]))
    return (value in test.values) == (test.operator == "is")
