"""Completes the task that was read from a form: its id, and the parts that are written from its reference."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

from pydantic import JsonValue

from app.domain.base import STORED
from app.domain.faults import Location
from app.domain.study.definition import Study
from app.domain.tasks.task import Call, Task
from app.usecases.authoring.documents import Document, Faulty
from app.usecases.authoring.free_names import first_free
from app.usecases.authoring.service_building.written import Written, rewritten, written_parts
from app.usecases.authoring.study_files import built_in
from app.usecases.authoring.task_checks import check_actions, check_task, world_faults
from app.usecases.authoring.trying import try_calls
from app.usecases.simulation.tables.service import service_of
from app.usecases.simulation.worlds import FaultyTask, Worlds
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects, pick
from app.web.admin.builder.sections.task.plans import WRITES_PLAN
from app.web.admin.builder.sections.task.running import NEXT, STAND_INS
from app.web.admin.builder.sections.task.script import WRITES_SCRIPT

# It leaves room for a number that tells two apart.
_LONGEST_ID = 50
_NO_REFERENCE = "do the task once: choose an action below, and run it"
_NOT_RUN = "this action has not run yet. Run it, or choose no action"


@dataclass(frozen=True)
class TaskWriting:
    worlds: Worlds
    study: Study

    def for_the_form(self, value: JsonObject) -> JsonObject:
        """A stored task, with ticks for the parts that are what the builder would write."""
        task = Task.model_validate(value, context=STORED).among(self.study.services)
        if task.open:
            return value
        parts = written_parts(self.worlds, task)
        value = value | {WRITES_PLAN.name: parts.plan, WRITES_SCRIPT.name: parts.script}
        return value | {"look_ups": []} if value["look_ups"] == self._usual_look_ups(value) else value

    def id_for(self, edited: JsonObject, stored_id: str) -> str:
        """The id that was typed, or else the one that the task has, or else one from its title."""
        typed = str(edited.get("id") or "").strip()
        return (
            typed
            or stored_id
            or _id_from(str(edited.get("title") or ""), {*self.study.task, *built_in(Task)})
        )

    def completed(self, edited: JsonObject, stored_id: str) -> JsonObject:
        """The task that was read from the form, with the parts that its ticks ask for. Raises `Faulty`."""
        edited = dict(edited)
        parts = Written(bool(edited.pop(WRITES_PLAN.name, None)), bool(edited.pop(WRITES_SCRIPT.name, None)))
        waiting = as_object(edited.pop(NEXT, {}))
        if edited.get("reference") and not edited["look_ups"]:
            edited["look_ups"] = self._usual_look_ups(edited)
        if parts.plan:
            # It has as many steps as the plan will have, which other fields are checked against.
            steps = range(len(as_list(edited["reference"])) or 1)
            edited["plan"] = "\n".join(f"{step + 1}. Step" for step in steps)
        faults = self._faults(edited)
        if waiting.get("action"):
            faults[(NEXT,)] = _NOT_RUN
        if edited["id"] != stored_id and edited["id"] in self.study.task:
            faults[("id",)] = "another task of this study has this id"
        if faults:
            raise Faulty("", faults)
        if not any(parts):
            return edited
        try:
            task = Document("", edited).validate(Task).among(self.study.services)
            check_task(self.worlds, task)
            written = rewritten(self.worlds, task, parts).model_dump(mode="json")
        except FaultyTask as fault:
            raise Faulty("", {fault.field: str(fault)}) from None
        return edited | pick(written, "plan", "intends", "script")

    def _faults(self, edited: JsonObject) -> dict[Location, str]:
        """All that can be told at once. Those of fields that the form does not show yet can wait."""
        faults: dict[Location, str] = {}
        try:
            Document("", edited).validate(Task)
        except Faulty as faulty:
            faults = {at: reason for at, reason in faulty.faults.items() if at[0] in edited}
        if edited.get("reference") == []:
            faults[("reference",)] = _NO_REFERENCE
        if any(at[0] in ("service", "actions", "today") for at in faults):
            return faults
        known = {name: edited[name] for name in ("service", "actions", "today", "world") if name in edited}
        task = Document("", STAND_INS | {"actions": ["-"]} | known).validate(Task).among(self.study.services)
        try:
            check_actions(self.worlds, task)
        except FaultyTask as fault:
            return faults | {fault.field: str(fault)}
        return faults | world_faults(self.worlds, task) or self._failures(task, edited)

    def _failures(self, task: Task, edited: JsonObject) -> dict[Location, str]:
        """The calls at which a service would break down. The usual checks do not outlast that."""
        calls = [
            Call.model_validate(pick(row, "action", "arguments"))
            for row in as_objects(edited.get("reference", []))
        ]
        tried = try_calls(self.worlds, task, takewhile(lambda call: call.action in task.actions, calls))
        return {
            ("reference", index): one.outcome.message for index, one in enumerate(tried) if one.has_failed
        }

    def _usual_look_ups(self, task: JsonObject) -> list[JsonValue]:
        """A task that changes nothing needs its last look-up. Otherwise doing nothing would pass."""
        calls, name = as_objects(task["reference"]), str(task["service"])
        own = next((service for service in self.study.services if service.name == name), None)
        service = service_of(own) if own else self.worlds.gateway.services.get(name)
        writing = [name for name, action in service.actions.items() if action.writes] if service else []
        if not calls or any(call["action"] in writing for call in calls):
            return []
        return [pick(calls[-1], "action", "arguments")]


def _id_from(title: str, taken: Collection[str]) -> str:
    plain = unicodedata.normalize("NFKD", title.casefold()).encode("ascii", "ignore").decode()
    name = "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_ID].strip("-") or "task"
    return first_free(name, "-", lambda name: name in taken)
