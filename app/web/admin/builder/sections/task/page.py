"""A task's form as a section: its buttons, and what its page shows beside the fields."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from flask import request

from app.domain.faults import Location
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.example_worlds import examples_for
from app.usecases.authoring.trying import Tried
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.admin.builder.forms.parts import Group
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task import drafting
from app.web.admin.builder.sections.task.extras import Extras
from app.web.admin.builder.sections.task.form import EXAMPLE, SHOWS_ALL, TaskForm
from app.web.admin.builder.sections.task.losses import losses
from app.web.admin.builder.sections.task.plans import WRITES_PLAN
from app.web.admin.builder.sections.task.running import Run
from app.web.admin.builder.sections.task.untouched import as_stored
from app.web.fields import Field


@dataclass(frozen=True, kw_only=True)
class TaskBox(GroupBox):
    """The whole form. `templates/admin/design/tasks/form.html` draws it."""

    # What each row of the reference does. None while the world has a slip.
    steps: Sequence[Tried | None] | None = None
    # By a fold's label.
    summaries: Mapping[str, str] = field(default_factory=dict)
    # The labels of the folds that have no effect in this study.
    unused: Sequence[str] = ()
    # The choice of a built-in task's world, if the service has any.
    example: Field | None = None
    # The plans that the model has drafted, by their numbers.
    candidates: Mapping[int, str] = field(default_factory=dict)
    # The plan that saving would write.
    written_plan: str = ""
    # What saving would remove from the task, a sentence for each cause.
    losses: Sequence[str] = ()
    # It takes the preview's room too.
    is_wide: bool = False

    @property
    def basics(self) -> GroupBox:
        """The form with only the fields that come first."""
        fields = [one for one in self.children if isinstance(one, Field) and one is not self.part("world")]
        return replace(self, children=fields)

    @property
    def folds(self) -> list[GroupBox]:
        return [child for child in self.children if isinstance(child, GroupBox) and child.fold]

    def part(self, name: str) -> Field | GroupBox | ListBox | None:
        path = f"{self.path}.{name}"
        return next(
            (one for one in self.children if (one.name if isinstance(one, Field) else one.path) == path), None
        )


@dataclass(frozen=True, kw_only=True)
class TaskSection(Section):
    form: TaskForm

    def read(self, sheet: Sheet) -> JsonObject:
        self.form.follow_choices(sheet)
        edited, untouched = super().read(sheet), super().read(self.filled_sheet())
        for name in edited.keys() & untouched.keys() & self.value.keys():
            edited[name] = as_stored(self.value[name], untouched[name], edited[name])
        return edited

    def view(self, sheet: Sheet) -> TaskBox:
        self.form.follow_choices(sheet)
        box, chosen = TaskBox(**vars(super().view(sheet))), self.form.chosen(sheet)
        if not chosen:
            return box
        run = Run(self.form.worlds, chosen)
        extras = Extras(self.form.study, chosen)
        folds = [*extras.general(), *extras.others()]
        shown = {fold.label for fold in box.folds}
        examples = [(task.id, task.title) for task in examples_for(chosen.service)]
        return replace(
            box,
            is_wide=bool(sheet.texts.get(f"{ROOT}:wide")),
            losses=[loss.before_saving for loss in losses(self.value, chosen.form)],
            steps=run.steps(),
            written_plan=run.plan() if chosen.form.is_ticked(WRITES_PLAN.name) else "",
            summaries={fold.label: fold.summary for fold in folds},
            unused=[fold.label for fold in folds if fold.label not in shown],
            example=Field(EXAMPLE, "The world of", "select", options=examples) if examples else None,
            candidates=drafting.candidates_in(sheet),
        )


def buttons_of(form: TaskForm, location: Location) -> dict[str, Callable[[Sheet], None]]:
    def in_the_run(do: Callable[[Run], None], sheet: Sheet) -> None:
        form.follow_choices(sheet)
        if chosen := form.chosen(sheet):
            do(Run(form.worlds, chosen))

    def use_example(sheet: Sheet) -> None:
        form.follow_choices(sheet)
        form.use_example(sheet)

    def draft(sheet: Sheet) -> None:
        form.follow_choices(sheet)
        # This sheet has errors of its own, so that faults in the rest of the form go unmarked.
        edited = Group(ROOT, members=form.members).read(Sheet(sheet.texts, paths=sheet.paths), ROOT, ())
        with faults_at(location):
            drafting.draft_candidates((request.view_args or {})["slug"], sheet, edited)

    return {
        # A table takes in what was pasted whenever it is drawn.
        "paste": form.follow_choices,
        "run": partial(in_the_run, Run.go_on),
        "step-back": partial(in_the_run, Run.step_back),
        "use-example": use_example,
        "show-all": lambda sheet: sheet.texts.update({SHOWS_ALL: "yes"}),
        "draft": draft,
        **{f"pick:{number}": partial(drafting.use_candidate, number) for number in drafting.CANDIDATES},
    }


@contextmanager
def faults_at(location: Location) -> Iterator[None]:
    """Makes the faults of a task those of its study."""
    try:
        yield
    except Faulty as faulty:
        raise Faulty("", {(*location, *at): reason for at, reason in faulty.faults.items()}) from None
