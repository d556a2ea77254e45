"""Gathers a study's screens in sections. One that several cells share is kept once, with all who see it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.participation.pages.trials import TrialPage
from app.domain.participation.state import Disclosure
from app.domain.study.definition import Study
from app.domain.study.plain_text import plain
from app.domain.values import Levels
from app.usecases.materials.notes import title_of
from app.usecases.materials.pages import HOW_TO_SHORTEN, Excerpt, pages_to_print
from app.usecases.materials.printed_page import PrintedPage, Screen
from app.usecases.materials.screens import screens_of
from app.usecases.materials.secrecy import Secrets
from app.usecases.materials.trials import errors_in
from app.usecases.simulation.worlds import Worlds
from app.web.materials import drawing
from app.web.materials.flattening import flattened

MOST_MEGABYTES = 100
# Where the pages stand that are not among a study's `pages`.
CONSENT: Location = ("consent",)
ENDINGS: Location = ("endings",)
_PANELS = {
    "the-request": "Side panel: the request",
    "the-world": "Side panel: the service's state, which changes as actions run",
    "the-plan": "Side panel: the plan",
    "the-actions": "Side panel: the actions",
    "the-help": "Side panel: help",
}
# The levels of all factors, in the study's order of factors.
Condition = tuple[str, ...]


@dataclass(eq=False)
class Printed:
    html: str
    caption: str
    notes: tuple[str, ...]
    conditions: set[Condition] = field(default_factory=set)
    # Counted from 1, once the book is whole.
    number: int = 0


@dataclass
class Section:
    """A page of the study file, or one of its tasks, stimuli or questions."""

    location: Location
    title: str
    screens: list[Printed] = field(default_factory=list)


def check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 1_000_000:
        raise Refused(f"The materials would be larger than {MOST_MEGABYTES} MB. {HOW_TO_SHORTEN}")


class Book:
    def __init__(self, worlds: Worlds, study: Study, excerpt: Excerpt) -> None:
        self.study, self.cells = study, excerpt.cells_of(study)
        self.censor = Secrets(study).hidden_in
        # For each cell, its screens at each place.
        self.routes: dict[str, dict[Location, list[Printed]]] = {cell: {} for cell in self.cells}
        self._worlds, self._size = worlds, 0
        self._sections: dict[tuple[Location, str], Section] = {}
        self._printed: dict[tuple[str, tuple[str, ...]], Printed] = {}
        self._disclosures: dict[str, dict[Disclosure, None]] = {cell: {} for cell in self.cells}
        self._opened: set[tuple[Condition, str]] = set()

        pages = pages_to_print(study, excerpt)
        self._add_consent()
        for cell, page in pages:
            self._add_page(cell, page)
        for cell in self.cells:
            self._add_endings(cell)
        self.sections = [section for section in self._sections.values() if section.screens]
        for number, screen in enumerate((one for part in self.sections for one in part.screens), 1):
            screen.number = number

    def conditions_in(self, cell: str) -> list[Levels]:
        return [self.study.cells[cell] | within for within in self.study.within]

    def condition(self, levels: Levels) -> Condition:
        return tuple(levels[name] for name in self.study.factor)

    def _add_consent(self) -> None:
        html = flattened(drawing.draw_consent(self.study), self.censor, since="<header").html
        for cell in self.cells:
            self._add(
                self._section(CONSENT, "Consent"), cell, self.conditions_in(cell), Printed(html, "", ())
            )

    def _add_page(self, cell: str, page: PrintedPage) -> None:
        subject = page.task_id or page.stimulus_id or page.question_id
        section = self._section(page.location, self._title(page), subject)
        for printed in self._drawn(page):
            self._add(section, cell, page.levels, printed)
        if isinstance(page.definition, TrialPage):
            planted = (Disclosure(page.task_id, error.kind) for error in errors_in(page))
            self._disclosures[cell] |= dict.fromkeys(planted)

    def _title(self, page: PrintedPage) -> str:
        if page.stimulus_id:
            return f"{title_of(page.definition)}: {page.stimulus_id}"
        if page.question_id:
            return f"Question {page.question_id}"
        if page.task_id and page.definition.kind != "practice":
            noun = "Task" if page.definition.holds_a_task else "Comparison"
            return f"{noun}: {self.study.task[page.task_id].title}"
        return title_of(page.definition)

    def _drawn(self, page: PrintedPage) -> Iterator[Printed]:
        """A page's screens, and then its side panels as they first appear."""
        seen: set[str] = set()
        panels: dict[str, str] = {}
        for screen in screens_of(self._worlds, page):
            flat = flattened(drawing.draw(screen), self.censor, screen.is_unfolded)
            panels = flat.apart | panels
            if flat.html not in seen:
                seen.add(flat.html)
                notes = (screen.variation, *screen.notes) if screen.variation else screen.notes
                yield Printed(flat.html, screen.caption, notes)
                yield from self._forms(screen, flat.openers, notes)
        for name, html in panels.items():
            yield Printed(html, _PANELS.get(name, "Side panel"), ())

    def _forms(self, screen: Screen, openers: list[str], notes: tuple[str, ...]) -> Iterator[Printed]:
        """Each kind of form that a button opens, where a condition first has it."""
        condition = self.condition(screen.here.page.levels[0])
        for opener in openers:
            verb = opener.partition(":")[0]
            if verb and (condition, verb) not in self._opened:
                self._opened.add((condition, verb))
                html = flattened(drawing.draw(screen, opener), self.censor).html
                yield Printed(html, f"With the form “{verb.replace('_', ' ')}” open, as in any task", notes)

    def _add_endings(self, cell: str) -> None:
        section, conditions = self._section(ENDINGS, "Endings and debriefing"), self.conditions_in(cell)
        levels, planted = self.study.cells[cell], list(self._disclosures[cell])
        for caption, page in drawing.draw_endings(self.study, levels, planted):
            flat = flattened(page, self.censor)
            notes = ("The debriefing follows on the same page.",) if flat.apart else ()
            self._add(section, cell, conditions, Printed(flat.html, caption, notes))
            for debrief in flat.apart.values():
                notes = ("Each person's list has only the errors that they met.",) if planted else ()
                self._add(section, cell, conditions, Printed(debrief, "Debriefing", notes))
        html = flattened(drawing.draw_withdrawal(self.study, levels), self.censor).html
        self._add(section, cell, conditions, Printed(html, "Behind the link to withdraw, on every page", ()))

    def _section(self, location: Location, title: str, subject: str = "") -> Section:
        return self._sections.setdefault((location, subject), Section(location, plain(title)))

    def _add(self, section: Section, cell: str, conditions: Iterable[Levels], new: Printed) -> None:
        printed = self._printed.setdefault((new.html, new.notes), new)
        if printed is new:
            section.screens.append(new)
            self._size += len(new.html)
            check_size(self._size)
        printed.conditions.update(map(self.condition, conditions))
        self.routes[cell].setdefault(section.location, []).append(printed)
