"""Makes up someone whose route leads to a spot. The same study and choices give the same person."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.events import Event
from app.domain.participation.events import Ended, Enrolled, PageOpened, Slot, StimulusSlot
from app.domain.participation.page import FollowContext
from app.domain.participation.route import route
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import order_key
from app.domain.participation.state import State, apply, fold
from app.domain.study.assignment import enrolment
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.domain.study.schedule import Place, level_orders, task_orders
from app.domain.values import Levels
from app.usecases.previews.audience import level_code, levels_seeing, pages_for
from app.usecases.previews.spots import DEBRIEF, Spot

# Each order that is tried lays out a whole route.
_MOST_ORDERS = 24


class Arrival(NamedTuple):
    place: Place
    enrolled: Enrolled
    within: Levels
    # The spot's pages on their route. A question has two, and the consent and the ending have none.
    pages: tuple[RoutePage, ...] = ()


def arrival_at(study: Study, spot: Spot, cell: str, level: str = "") -> Arrival | None:
    """Someone in this cell who comes to the spot, under the level with this code if they can.

    None if nobody in the cell does.
    """
    possible = levels_seeing(study, spot, cell)
    if not possible:
        return None
    within = next((one for one in possible if level_code(one) == level), possible[0])
    if spot.is_for_everyone:
        place = Place(cell, 0, 0)
        return Arrival(place, enrolment(study, place, seed=0), within)
    return next(_arrivals(study, spot, cell, within), None)


def events_up_to(spot: Spot, arrival: Arrival, context: FollowContext) -> list[Event]:
    """The start of a log that skips all pages before the spot."""
    if spot.key == DEBRIEF:
        return [arrival.enrolled, Ended(ending="completed")]
    if not arrival.pages:
        return [arrival.enrolled]
    page = arrival.pages[0]
    events = [arrival.enrolled, PageOpened(page=page.number, name=page.name, block=page.block)]
    # The machine would count only the tasks that were opened, and so call this one the first.
    first = page.definition.next_event(page, fold(events), context)
    return [*events, first] if first else events


def _arrivals(study: Study, spot: Spot, cell: str, within: Levels) -> Iterator[Arrival]:
    """Those who meet it under these levels come first, and then those who meet it under any."""
    candidates = pages_for(study, spot, cell, within)
    under_other_levels = []
    for place, seed in _people(study, cell):
        usual = enrolment(study, place, seed)
        for placed in candidates:
            enrolled = _given_the_subject(_given_the_page(usual, placed), placed, spot, within)
            laid_out = route(study, apply(State(), enrolled))
            met = [page for page in laid_out if page.location == placed.location and _shows(page, spot)]
            for page in met:
                arrival = Arrival(place, enrolled, within, _with_its_question(page, met))
                if all(page.sure_levels.get(name, level) == level for name, level in within.items()):
                    yield arrival
                under_other_levels.append(arrival)
    yield from under_other_levels


def _people(study: Study, cell: str) -> Iterator[tuple[Place, int]]:
    """Places and seeds. They decide under which level, and beside which task, a page comes."""
    levels, tasks = level_orders(study), task_orders(study, cell)
    for order in range(min(levels, _MOST_ORDERS)):
        yield Place(cell, 0, order), 0
    for number in range(1, _MOST_ORDERS if study.tasks else 0):
        yield Place(cell, number % tasks, number // tasks % levels), number


def _shows(page: RoutePage, spot: Spot) -> bool:
    return (
        page.may_be_met
        and spot.task_id in ("", page.task_id)
        and spot.stimulus_id in ("", page.stimulus_id)
        and spot.question_id in ("", page.question_id)
    )


def _with_its_question(page: RoutePage, met: list[RoutePage]) -> tuple[RoutePage, ...]:
    if not page.question_id:
        return (page,)
    return tuple(other for other in met if other.question_id == page.question_id)


def _given_the_page(enrolled: Enrolled, placed: PlacedPage) -> Enrolled:
    """With the page among those that are drawn from each group that holds it."""
    orders, location = dict(enrolled.page_orders), placed.location
    for end in range(2, len(location), 2):
        number = int(location[end + 1]) + 1
        for block in range(len(enrolled.blocks) + 1):
            key = order_key(location[:end], block)
            if key in orders and number not in orders[key]:
                orders[key] = (*orders[key][:-1], number)
    return enrolled.but(page_orders=orders)


def _given_the_subject(enrolled: Enrolled, placed: PlacedPage, spot: Spot, within: Levels) -> Enrolled:
    if spot.task_id:
        return enrolled.but(schedule=_with_task(enrolled.schedule, spot.task_id, within))
    if spot.stimulus_id:
        own_blocks = (
            number for number, levels in enumerate(enrolled.blocks, 1) if levels.items() <= within.items()
        )
        key = order_key(placed.location, next(own_blocks) if placed.is_in_block else 0)
        slots = _with_stimulus(enrolled.stimuli.get(key, ()), spot.stimulus_id, within)
        return enrolled.but(stimuli=enrolled.stimuli | {key: slots})
    if spot.question_id and spot.question_id not in enrolled.questions:
        return enrolled.but(questions=(spot.question_id, *enrolled.questions[1:]))
    return enrolled


def _with_task(schedule: tuple[Slot, ...], task: str, within: Levels) -> tuple[Slot, ...]:
    """The task changes places with the first that has these levels. If none has, it takes them itself."""
    wanted = Slot(task=task, levels=within)
    if wanted in schedule:
        return schedule
    others = tuple(slot for slot in schedule if slot.task != task)
    giving_way = next((slot for slot in schedule if slot.levels == within), None)
    if not giving_way:
        return (wanted, *others)[: len(schedule) or 1]
    swapped = {giving_way.task: task, task: giving_way.task}
    return tuple(slot.but(task=swapped.get(slot.task, slot.task)) for slot in schedule)


def _with_stimulus(slots: tuple[StimulusSlot, ...], name: str, within: Levels) -> tuple[StimulusSlot, ...]:
    """It keeps its place if it was drawn, and else takes the first."""
    index = next((index for index, slot in enumerate(slots) if slot.stimulus == name), 0)
    return (*slots[:index], StimulusSlot(stimulus=name, levels=within), *slots[index + 1 :])
