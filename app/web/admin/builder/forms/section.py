"""A section: one form of the builder, and the part of a study's data that it edits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from app.domain.faults import Location
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.admin.builder.forms.form_words import in_form_words
from app.web.admin.builder.forms.out_of_view import with_kept
from app.web.admin.builder.forms.parts import Group, Members
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject, as_object, value_at
from app.web.fields import Field

# Every field's path starts with this.
ROOT = "f"
# Takes the whole study's data, and changes it by what was read from the form.
Store = Callable[[JsonObject, JsonObject], None]


@dataclass(frozen=True, kw_only=True)
class Section:
    """One form, for one draft."""

    title: str
    intro: str
    members: Members
    # What the form shows. Two people's edits conflict only if this has changed between them.
    value: JsonObject
    # Where the form's fields lie in the study's data.
    location: Location = ()
    # Without this, each of the form's fields replaces its namesake at `location`.
    store: Store | None = None
    # By their names, the heading under which some of its parts are shown, after the others.
    headings: Mapping[str, str] = field(default_factory=dict)
    # After `store`, it carries what the sheet has renamed into the rest of the study's data.
    carry_names: Callable[[JsonObject, Sheet], None] | None = None
    # What saving the sheet removes besides what was deleted in it, a sentence each, for the next page.
    losses: Callable[[Sheet], Sequence[str]] = lambda _: ()
    # By their values, buttons of its own. Each changes the sheet, and saves nothing.
    buttons: Mapping[str, Callable[[Sheet], None]] = field(default_factory=dict)
    template: str = "admin/design/section.html"
    # Gives what a template of its own shows beside the form.
    context: Callable[[], Mapping[str, object]] = dict
    # Where the preview beside it opens: `consent`, `debrief`, `page:3.2`, `task:ID`, `questionnaire:ID`,
    # `stimulus:ID`, `tasks` for the first task, or "" for the start. None if it has no preview.
    preview: str | None = None

    def filled_sheet(self) -> Sheet:
        """The form as it is first shown."""
        sheet = Sheet()
        self._form.write(sheet, ROOT, self.value)
        return sheet

    def read(self, sheet: Sheet) -> JsonObject:
        return self._form.read(sheet, ROOT, ())

    def view(self, sheet: Sheet) -> GroupBox:
        return with_kept(self._under_headings(sheet), sheet.texts)

    def _under_headings(self, sheet: Sheet) -> GroupBox:
        form = self._form.view(sheet, ROOT)
        if not self.headings:
            return form
        by_heading: dict[str, list[Field | GroupBox | ListBox]] = {}
        for part, child in zip(self._form.parts(sheet, ROOT), form.children, strict=True):
            by_heading.setdefault(self.headings.get(part.name, ""), []).append(child)
        first = by_heading.pop("", [])
        boxes = (
            GroupBox(path=f"{ROOT}:{heading}", label=heading, help="", error="", children=children)
            for heading, children in by_heading.items()
        )
        return replace(form, children=[*first, *boxes])

    def apply(self, data: JsonObject, edited: JsonObject) -> None:
        """Writes what was read from the form into the study's data."""
        if self.store:
            self.store(data, edited)
        else:
            as_object(value_at(data, self.location)).update(edited)

    def mark(self, sheet: Sheet, location: Location, reason: str) -> bool:
        """Marks one of the study's faults on its field. Gives False if this form has none for it."""
        depth = len(self.location)
        is_own = location[:depth] == self.location
        return is_own and sheet.mark(location[depth:], in_form_words(location, reason))

    def mark_faults(self, sheet: Sheet, faults: Mapping[Location, str]) -> list[str]:
        """Marks faults that lie in the form's own value. Gives the reasons of those that have no field."""
        return [reason for location, reason in faults.items() if not self.mark(sheet, location, reason)]

    def holds(self, location: Location) -> bool:
        """Whether a value lies in the one object, such as a task, that this form is about."""
        # Several forms share the study's top, and its settings.
        return self.location not in ((), ("settings",)) and location[: len(self.location)] == self.location

    def only_names(self, sheet: Sheet, location: Location) -> bool:
        """Whether a value lies within a task or a questionnaire that this form only picks by its id."""
        inside = location[len(self.location) :]
        for end, key in enumerate(inside[:-1], 1):
            is_task = inside[0] == "tasks" and end == 2
            if is_task or key in ("task", "questionnaire", "plan_questions", "execution_questions"):
                return "when" not in inside[:end] and inside[: end + 1] not in sheet.paths
        return False

    @property
    def _form(self) -> Group:
        return Group(ROOT, members=self.members)
