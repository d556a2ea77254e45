"""What the preview's pane shows: a participant's page, notes on it, and what can be chosen instead."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from app.domain.languages.english import capitalized
from app.domain.participation.route import percent_done
from app.domain.study.definition import Study
from app.domain.study.labels import cell_label, factor_label
from app.domain.study.plain_text import joined
from app.usecases.previews.arrival import Arrival, arrival_at
from app.usecases.previews.audience import cell_labels, level_code, levels_seeing
from app.usecases.previews.screens import notes_on_items, planted_errors, screens_at
from app.usecases.previews.spots import CONSENT, DEBRIEF, Spot, find_spot, spots_of
from app.usecases.simulation.worlds import Worlds
from app.web.materials import drawing

# It runs in place of the participants' own, which would send forms and count down.
_SCRIPT = "previewed.js"
_HEADINGS = {"task": "Tasks", "comparison": "Comparisons", "stimulus": "Stimuli", "question": "Questions"}
_PAGES = "Pages"
# The list is sent again at every pause in typing. Any further one is shown when a link names it.
MOST_OF_A_KIND = 500
_MOST_CELLS_NAMED = 8
_AUTOFOCUS = re.compile(r'(<\w+(?:\s+[\w-]+(?:="[^"]*")?)*?\s+)autofocus\b')
_PLANTED = "Each person's list has only the planted errors that they met."


class Choices(NamedTuple):
    """What the researcher has chosen. Whatever is empty or unknown gets a default."""

    at: str = ""
    cell: str = ""
    level: str = ""
    screen: str = ""

    @classmethod
    def read(cls, values: Mapping[str, str]) -> Self:
        """`go` is the button for the page before or after, which outranks the list."""
        chosen = cls(*(values.get(name, "") for name in cls._fields))
        return chosen._replace(at=values.get("go") or chosen.at)


@dataclass(frozen=True)
class Chooser:
    """A drop-down: by heading, the label of each value."""

    label: str = ""
    value: str = ""
    groups: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def values(self) -> list[str]:
        return [value for group in self.groups.values() for value in group]

    def neighbour(self, step: int) -> str:
        """The value so many further on, or "" if there is none."""
        values = self.values
        index = values.index(self.value) + step if self.value in values else -1
        return values[index] if 0 <= index < len(values) else ""


@dataclass(frozen=True)
class Pane:
    cells: Chooser
    spots: Chooser
    levels: Chooser = Chooser()
    screens: Chooser = Chooser()
    # The whole HTML of the participant's page. Without one, `absence` says why.
    page: str = ""
    absence: str = ""
    notes: Sequence[str] = ()

    @property
    def cell(self) -> str:
        return self.cells.value


def pane_for(worlds: Worlds, study: Study, chosen: Choices) -> Pane:
    cell = chosen.cell if chosen.cell in study.cells else next(iter(study.cells))
    spot = find_spot(study, chosen.at)
    pane = Pane(Chooser("Cell", cell, {"": cell_labels(study)}), _spot_chooser(study, spot))
    if not spot:
        return replace(pane, absence="There is nothing to show yet. It appears here once it is complete.")
    if spot.key == CONSENT:
        return replace(pane, page=drawing.draw_consent(study, script=_SCRIPT))
    arrival = arrival_at(study, spot, cell, chosen.level)
    if arrival and spot.key == DEBRIEF:
        return _with_ending(pane, study, arrival, chosen.screen)
    screens = screens_at(worlds, arrival) if arrival else {}
    if not (arrival and screens):
        return replace(pane, absence=_who_sees(study, spot, cell))

    key = next(key for key in (chosen.screen, str(spot.stage), *screens) if key in screens)
    groups: dict[str, dict[str, str]] = {}
    for name, one in screens.items():
        groups.setdefault(one.variation.rstrip("."), {})[name] = one.caption or "The page"
    screen = screens[key]
    shown = screen.here.only
    page = drawing.draw_for_nobody(
        screen, script=_SCRIPT, progress=percent_done(list(shown.route), shown.number)
    )
    notes = [*_on_levels(study, spot, arrival), *screen.notes, screen.variation, *notes_on_items(screen)]
    return replace(
        pane,
        levels=_level_chooser(study, spot, arrival),
        screens=Chooser("Screen", key, groups),
        # It would take the cursor out of the form that is being typed in.
        page=_AUTOFOCUS.sub(r"\1data-start", page),
        notes=[note for note in notes if note],
    )


def _spot_chooser(study: Study, current: Spot | None) -> Chooser:
    groups: dict[str, dict[str, str]] = {} if current else {"": {"": "Choose a page"}}
    for spot in spots_of(study):
        group = groups.setdefault(_HEADINGS.get(spot.kind, _PAGES), {})
        if len(group) < MOST_OF_A_KIND or (current and spot.key == current.key):
            group[spot.key] = spot.label
    return Chooser("Page", current.key if current else "", groups)


def _with_ending(pane: Pane, study: Study, arrival: Arrival, name: str) -> Pane:
    endings = drawing.possible_endings(study)
    name = name if name in endings else "completed"
    levels = study.cells[pane.cell]
    planted = planted_errors(study, arrival) if name == "completed" else []
    page = drawing.draw_one_ending(
        study, name, levels, planted, hides_exit=False, script=_SCRIPT, token=drawing.TOKEN
    )
    notes = [_PLANTED] if planted else []
    return replace(pane, screens=Chooser("Ending", name, {"": endings}), page=page, notes=notes)


def _level_chooser(study: Study, spot: Spot, arrival: Arrival) -> Chooser:
    """It offers the within-participant factors of which the page has just one level."""
    page = arrival.pages[0]
    factors = [factor for factor in study.factors if factor.within and factor.name in page.sure_levels]
    if not factors:
        return Chooser(value=level_code(arrival.within))
    codes: dict[str, str] = {}
    for within in levels_seeing(study, spot, arrival.place.cell):
        codes.setdefault(cell_label(factors, within), level_code(within))
    label = joined(map(factor_label, factors))
    value = codes.get(cell_label(factors, page.sure_levels), level_code(arrival.within))
    return Chooser(capitalized(label), value, {"": {code: name for name, code in codes.items()}})


def _on_levels(study: Study, spot: Spot, arrival: Arrival) -> list[str]:
    """Says so if only some within-participant levels bring the spot."""
    seeing = levels_seeing(study, spot, arrival.place.cell)
    if len(seeing) == len(study.within):
        return []
    labels = (f"“{cell_label(study.factors, within)}”" for within in seeing)
    return [f"It comes only with {joined(labels, _MOST_CELLS_NAMED)}."]


def _who_sees(study: Study, spot: Spot, cell: str) -> str:
    labels = cell_labels(study)
    others = [f"“{labels[one]}”" for one in study.cells if one != cell and levels_seeing(study, spot, one)]
    if not spot.pages:
        return "No page of the study shows this yet."
    if levels_seeing(study, spot, cell):
        return (
            "There is nothing to show. The page may lack its tasks, stimuli or questions, or is seldom drawn."
        )
    if not others:
        return "Nobody sees this: in every cell it is ruled out, or has nothing to show."
    return f"People in “{labels[cell]}” never see this. It is shown in {joined(others, _MOST_CELLS_NAMED)}."
