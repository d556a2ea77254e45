"""The form of one page. It shows a task or a questionnaire by its id alone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import PracticePage, TasksPage
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label
from app.domain.study.outline import PlacedPage
from app.domain.trial.setup import SplitExercise
from app.usecases.authoring import arranging
from app.usecases.authoring.arranging import Place, number_of
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.example_worlds import built_in_tasks
from app.usecases.authoring.page_data import pages_of_kind
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import input_for, paragraph_for, part_for
from app.web.admin.builder.forms.inputs import Checkboxes
from app.web.admin.builder.forms.parts import Group, OptionalRow, Part
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered, ticked_in
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.admin.builder.pages import text_parts
from app.web.admin.builder.pages.block_opening import OPENING, has_opening, opening_page, opening_part
from app.web.admin.builder.pages.in_words import page_name
from app.web.admin.builder.pages.kinds import KINDS, MODELS
from app.web.admin.builder.pages.own_copies import (
    AGREED,
    Picker,
    titled,
    unused_questionnaires,
    with_warning,
)
from app.web.admin.builder.pages.places import pages_in
from app.web.admin.builder.sections.embedded import copies_of_questionnaire, questionnaires_in, tasks_in
from app.web.admin.builder.sections.stimuli_page import NEW, new_questionnaire, stimuli_parts
from app.web.fields import plain_options

# By their label, the folds and the fields that wait in them. Any other field is in view.
_FOLDS = {
    "Which stimuli come here": ("ids", "tags", "balance_by", "repeat"),
    "Time limits": ("min_seconds", "max_seconds"),
    "The way back to the recruiter": ("url",),
    "Names in the address": ("pseudonym_parameter", "return_parameter"),
    "An exercise in splitting a step": ("split_exercise",),
}
# For fields whose names say too little on their own.
_LABELS = {
    ("tasks", "count"): "Tasks on this page",
    ("stimuli", "confidence"): "Ask for confidence",
    ("stimuli", "feedback"): "Give feedback",
    ("stimuli", "practice"): "It is for practice",
    ("stimuli", "repeat"): "Allow repeats",
    ("questions", "count"): "Questions per person",
    ("group", "draw"): "Pages per person",
    ("outside", "id"): "Short name",
    ("break", "code"): "Completion code for this sitting",
}
# Parts of the form that are no fields of its page.
_OTHER_COUNTS, _GATHERED = "other_counts", "gathered"


def page_section(study: Study, placed: PlacedPage) -> Section:
    form = _PageForm(study, placed.page.kind, placed.place, placed)
    return form.section(f"Page {placed.number}: {page_name(placed.page)}", page_value(study, placed))


def new_page_section(study: Study, kind: str, place: Place) -> Section:
    form = _PageForm(study, kind, place, None)
    value: JsonObject = {"among": listed_pages(study)}
    if kind == "tasks":
        value |= _shared_counts(study, place)
    if kind == "block":
        within = [factor.name for factor in study.factors if factor.within]
        value["factor"] = [*(study.block_factors or within[:1])]
    return form.section(f"New page: {KINDS[kind].name}", value)


def listed_pages(study: Study) -> str:
    """A new page's form holds this, so that it notices when its place has come to mean another."""
    return "\n".join(f"{placed.number} {page_name(placed.page)}" for placed in study.outline)


def page_value(study: Study, placed: PlacedPage) -> JsonObject:
    """What a page's form shows of it."""
    value: JsonObject = placed.page.model_dump(mode="json")
    for name in ("task", "questionnaire"):
        if name in value:
            value[name] = as_object(value[name])["id"]
    if "pages" in value:
        value["pages"] = [page_name(inner) for inner in placed.page.inner_pages]
    if isinstance(placed.page, TasksPage):
        value[_OTHER_COUNTS] = _other_counts(study, placed)
    return value


def location_of(place: Place) -> Location:
    return tuple(key for number in place for key in ("pages", number - 1))


def _other_counts(study: Study, own: PlacedPage | None) -> JsonObject:
    """The counts of a study's pages of tasks must add up, so they are edited together."""
    others = (placed for placed in study.outline if placed is not own)
    return {one.number: one.page.count for one in others if isinstance(one.page, TasksPage)}


def _shared_counts(study: Study, place: Place) -> JsonObject:
    """Counts with which a new page of tasks can be saved: it takes half of those of the fullest page."""
    others = {one.place: one.page.count for one in study.outline if isinstance(one.page, TasksPage)}
    if not others:
        return {_OTHER_COUNTS: {}}
    rest = study.most_tasks_in_a_row - sum(count or 0 for count in others.values())
    counts = {at: count or rest for at, count in others.items()}
    fullest = max(counts, key=counts.__getitem__)
    half = counts[fullest] // 2
    counts[fullest] -= half
    last = max(counts) if place <= max(counts) else None
    shared: JsonObject = {number_of(at): None if at == last else count for at, count in counts.items()}
    return {_OTHER_COUNTS: shared, "count": half if last else None}


class _PageForm:
    """`placed` is None for a page that is not in the draft yet."""

    def __init__(self, study: Study, kind: str, place: Place, placed: PlacedPage | None) -> None:
        self.study, self.kind, self.place, self.placed = study, kind, place, placed
        self.model = MODELS[kind]
        self.rule = rule_part(study)

    def section(self, title: str, value: JsonObject) -> Section:
        is_text = self.kind == "text"
        return Section(
            title=title,
            intro=KINDS[self.kind].about,
            members=self._members,
            value=value,
            location=location_of(self.place),
            store=self._store,
            buttons=text_parts.split_buttons(self.study, self.rule) if is_text else {},
            template="admin/design/pages/form.html",
            context=lambda: {"kind": self.kind, "splits": list(text_parts.splits(self.study))},
            preview=f"{'' if self.placed else 'new:'}page:{number_of(self.place)}",
        )

    def _members(self, entered: Entered) -> Iterator[Part]:
        names = [name for name in self.model.model_fields if name not in ("kind", "when", "pages")]
        in_folds = {name for fold in _FOLDS.values() for name in fold}
        # What it is comes first, and then what it has from other kinds.
        for name in sorted(names, key=lambda name: name not in self.model.__annotations__):
            if name not in in_folds:
                yield from self._parts(entered, name)
        if self.kind == "tasks":
            yield self._counts_of_others()
        if "pages" in self.model.model_fields and not self.placed:
            yield self._pages_to_gather(entered)
        if self.kind == "block" and not self.placed:
            yield opening_part(self.study, entered)
        if self.kind != "break":
            help = "Without a rule, everyone does"
            yield from folded("Who sees this page", [self.rule], help=help)
        for label, fold in _FOLDS.items():
            yield from folded(
                label, [part for name in fold if name in names for part in self._parts(entered, name)]
            )

    def _parts(self, entered: Entered, name: str) -> Iterator[Part]:
        """The parts for a field. Most are known by its type."""
        page = self.placed.page if self.placed else None
        if name == "sections":
            yield text_parts.passages(self.study, self.rule)
        elif name == "text":
            yield paragraph_for(self.model, name)
        elif name == "split_exercise":
            members = [paragraph_for(SplitExercise, name) for name in ("plan", "hint")]
            yield OptionalRow(name, noun="split exercise", members=members)
        elif name == "factor":
            yield self._block_factors(entered)
        elif name == "task":
            held = page.task if isinstance(page, PracticePage) else None
            unused = [task for task in built_in_tasks() if task.id not in self.study.task]
            options = [titled(task) for task in (held, *unused) if task]
            yield from with_warning(Picker(name, "Task", options=options), held, entered)
        elif name == "questionnaire":
            yield from self._questionnaire(entered)
        elif self.kind == "stimuli" and (part := stimuli_parts(self.study, entered).get(name)):
            if not isinstance(part, Checkboxes) or part.options:
                yield part
        elif name == "title":
            yield replace(part_for(self.model, name), help="")
        elif label := _LABELS.get((self.kind, name)):
            yield replace(part_for(self.model, name), label=label)
        else:
            yield part_for(self.model, name)

    def _questionnaire(self, entered: Entered) -> Iterator[Part]:
        page = self.placed.page if self.placed else None
        held = page.questionnaire if isinstance(page, QuestionnairePage | StimuliPage) else None
        unused = [titled(one) for one in unused_questionnaires(self.study)]
        if self.kind == "stimuli":
            asked = [titled(one) for one in self.study.stimulus_questionnaires]
            label, options = "Questions with each stimulus", [(NEW, "New ones of my own"), *asked, *unused]
        else:
            label, options = "Questionnaire", [titled(held), *unused] if held else unused
        select = Picker("questionnaire", label, options=options, required=self.kind != "stimuli")
        is_shared = held and len(copies_of_questionnaire(data_of(self.study), held.id)) > 1
        yield from with_warning(select, None if is_shared else held, entered)

    def _block_factors(self, entered: Entered) -> Part:
        within = {factor.name: factor_label(factor) for factor in self.study.factors if factor.within}
        # Those that are ticked come first, so that saving keeps their order.
        options = dict(plain_options(entered.ticked("factor"))) | within
        help = "Only within-participant factors are offered. All blocks of a study repeat for the same ones"
        label = "Repeat for each condition of"
        return Checkboxes("factor", label, help=help, options=list(options.items()), refreshes=True)

    def _counts_of_others(self) -> Part:
        count = input_for(TasksPage, "count")
        members = [
            replace(count, name=number, label=f"Tasks on page {number}", help="")
            for number in _other_counts(self.study, self.placed)
        ]
        help = "Each needs a number, but for the last, which takes all the rest"
        return Group(_OTHER_COUNTS, "The other pages of tasks", help=help, members=members)

    def _pages_to_gather(self, entered: Entered) -> Part:
        beside = pages_in(self.study, self.place[:-1])
        options = [(str(one.place[-1]), f"{one.number} {page_name(one.page)}") for one in beside]
        label, help = "Pages to put into it", "On the overview you can then add others, or move them in"
        if self.kind == "group":
            return _SomeTicked(_GATHERED, label, help=f"Tick at least one. {help}", options=options)
        refusal = "Tick at least one of these pages, or write instructions below"
        if has_opening(self.study, entered):
            refusal = ""
        return _SomeTicked(_GATHERED, label, help=help, options=options, required=False, if_none=refusal)

    def _store(self, data: JsonObject, edited: JsonObject) -> None:
        page = self._with_copies(data, edited)
        for number, count in as_object(page.pop(_OTHER_COUNTS, {})).items():
            arranging.page_at(data, tuple(map(int, number.split("."))))["count"] = count
        if self.kind == "block":
            for block in pages_of_kind(data, "block"):
                block["factor"] = page["factor"]
        if self.placed:
            arranging.page_at(data, self.place).update(page)
        elif _GATHERED in page:
            numbers = [int(str(number)) for number in as_list(page.pop(_GATHERED))]
            self._gather(data, page, numbers)
        else:
            arranging.insert(data, self.place, page)

    def _gather(self, data: JsonObject, holder: JsonObject, numbers: list[int]) -> None:
        """A block's instructions are put before all pages, and so taken in ahead of the ticked ones."""
        place = self.place
        if opening := opening_page(self.study, as_object(holder.pop(OPENING, {}))):
            arranging.insert(data, (*place[:-1], 1), opening)
            place, numbers = (*place[:-1], place[-1] + 1), [1, *(number + 1 for number in numbers)]
        arranging.gather(data, place, holder, numbers)

    def _with_copies(self, data: JsonObject, edited: JsonObject) -> JsonObject:
        """The page from the form, with its task or questionnaire in place of the id."""
        page = {name: value for name, value in edited.items() if not name.endswith(AGREED)}
        questionnaires = questionnaires_in(data)
        if page.get("questionnaire") == NEW:
            page["questionnaire"] = new_questionnaire(questionnaires.locations)
        for embedded in (tasks_in(data), questionnaires):
            if embedded.kind in page:
                page[embedded.kind] = embedded.copy_or_name(page[embedded.kind])
        return {"kind": self.kind} | page


@dataclass(frozen=True, kw_only=True)
class _SomeTicked(Checkboxes):
    # Empty if none need be.
    if_none: str = "Tick at least one of these pages"

    def from_text(self, text: str) -> JsonValue:
        ticked = ticked_in(text)
        if not set(ticked) <= set(dict(self.options)):
            raise Refused("Tick only pages that are listed here")
        if self.if_none and not ticked:
            raise Refused(self.if_none)
        return [*ticked]
