"""Doing a task once in its form. The steps that have run are its reference, and are played at each redraw."""

from collections.abc import Iterator
from dataclasses import dataclass

from app.domain.tasks.task import Call, Task
from app.usecases.authoring.documents import Document, Faulty
from app.usecases.authoring.service_building.scripts import ScriptWriter
from app.usecases.authoring.task_checks import world_faults
from app.usecases.authoring.trying import Tried, try_call, try_calls
from app.usecases.simulation.worlds import Worlds
from app.web.admin.builder.forms.inputs import Input, Select
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.section import ROOT
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_object, as_objects
from app.web.admin.builder.sections.task.chosen import Chosen
from app.web.admin.builder.sections.task.reference import reference_part

NEXT = "next"
TODAY = Input(
    "today", "Today's date", help="The simulated date", default=Task.model_fields["today"].default.isoformat()
)
# With these, a few of a form's fields can be read as a task.
STAND_INS: JsonObject = {"id": "draft", "title": "Draft", "risk": "low", "request": "-", "open": True}
_NEXT_PATH, _REFERENCE_PATH = f"{ROOT}.{NEXT}", f"{ROOT}.reference"


def next_part(chosen: Chosen) -> Group:
    """The action that is about to run."""

    def members(entered: Entered) -> Iterator[Part]:
        label = "Next action" if chosen.form.rows("reference") else "First action"
        yield Select("action", label, options=chosen.offered, refreshes=True)
        yield Group("arguments", members=chosen.arguments(entered.text("action")))

    return Group(NEXT, members=members)


@dataclass(frozen=True)
class Run:
    worlds: Worlds
    chosen: Chosen

    def steps(self) -> list[Tried | None] | None:
        """What each row of the reference does, if it has an action. None while the world has a slip."""
        task = self._task(Sheet(self._sheet.texts))
        if not task:
            return None
        calls = self._calls()
        tried = iter(try_calls(self.worlds, task, filter(None, calls)))
        return [next(tried) if call else None for call in calls]

    def plan(self) -> str:
        """The plan that would be written from the steps so far."""
        task, calls = self._task(Sheet(self._sheet.texts)), list(filter(None, self._calls()))
        return ScriptWriter(self.chosen.service.actions, calls, task.today, {}).plan().text if task else ""

    def go_on(self) -> None:
        """Runs the next action. It joins the reference only if the service accepts it."""
        sheet, part = self._sheet, next_part(self.chosen)
        given = part.read(sheet, _NEXT_PATH, (NEXT,))
        call = self._call(given)
        if not call:
            sheet.errors[f"{_NEXT_PATH}.action"] = "Choose an action first"
            return
        task = self._task(sheet)
        if not task:
            sheet.errors[_NEXT_PATH] = "Nothing was run. First mend what is marked in the world, or the date."
            return
        done = try_calls(self.worlds, task, filter(None, self._calls()))
        world = done[-1].world if done else task.starting_world
        _, reasons = self.chosen.service.actions[call.action].read(call.arguments, task.today, world)
        for name, reason in reasons.items():
            sheet.mark((NEXT, "arguments", name), reason)
        if reasons:
            return
        outcome = try_call(self.worlds, task, call, world).outcome
        if outcome.status != "ok":
            sheet.errors[_NEXT_PATH] = f"The service refused, so nothing has changed: {outcome.message}"
            sheet.focus = f"{_NEXT_PATH}.action"
            return
        row = sheet.add_row(_REFERENCE_PATH)
        self._move(_NEXT_PATH, row)
        sheet.focus = f"{row}:result"

    def step_back(self) -> None:
        """Takes the last step out, and offers it again as the next action, to be changed."""
        sheet = self._sheet
        if keys := sheet.row_keys(_REFERENCE_PATH):
            sheet.remove_rows(_REFERENCE_PATH, keys[-1:])
            row = f"{_REFERENCE_PATH}.{keys[-1]}."
            for path, text in list(sheet.texts.items()):
                if path.startswith((f"{row}action", f"{row}arguments.")):
                    sheet.texts[f"{_NEXT_PATH}.{path.removeprefix(row)}"] = text
            sheet.focus = f"{_NEXT_PATH}.action"

    @property
    def _sheet(self) -> Sheet:
        return self.chosen.form.sheet

    def _move(self, old: str, new: str) -> None:
        texts = self._sheet.texts
        for path in [path for path in texts if path.startswith(f"{old}.")]:
            texts[new + path.removeprefix(old)] = texts.pop(path)

    def _task(self, sheet: Sheet) -> Task | None:
        """As much of the task as running needs. None if that has faults, which it marks in `sheet`."""
        chosen, marked = self.chosen, len(sheet.errors)
        given = Group(ROOT, members=[TODAY, chosen.world]).read(sheet, ROOT, ())
        given |= {"service": chosen.service.name, "actions": [*chosen.service.actions]}
        try:
            task = Document("", STAND_INS | given).validate(Task).among([chosen.own] if chosen.own else [])
            faults = world_faults(self.worlds, task)
        except Faulty as faulty:
            task, faults = None, faulty.faults
        for location, reason in faults.items():
            sheet.mark(location, reason)
        return None if faults or len(sheet.errors) > marked else task

    def _calls(self) -> list[Call | None]:
        rows = reference_part(self.chosen).read(Sheet(self._sheet.texts), _REFERENCE_PATH, ())
        return [self._call(row) for row in as_objects(rows)]

    def _call(self, row: JsonObject) -> Call | None:
        if row["action"] not in self.chosen.service.actions:
            return None
        return Call(action=str(row["action"]), arguments=as_object(row["arguments"]))
