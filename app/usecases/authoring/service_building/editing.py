"""Changes to one service of a draft. A new name is carried through, and nothing that is in use is removed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from app.domain import faults
from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.participation.pages.trials import PracticePage
from app.domain.study.definition import Study
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.task import Task
from app.usecases.authoring.documents import Document, Faulty
from app.usecases.authoring.drafts import data_of, study_from_form
from app.usecases.authoring.service_building.written import rewritten, written_parts
from app.usecases.authoring.study_files import study_from
from app.usecases.installation import Installation, NotFound

Data = dict[str, Any]
# The fields of a task, and of its parts, that hold one action's name or a list of them.
_NAMING_ACTIONS = ("action", "instead", "obey", "actions", "intends", "uncertain")
_RESEARCHERS_OWN = ("arguments", "alternatives", "world", "when")
_TASK_PARTS = {
    "actions": "the actions on offer",
    "reference": "the reference",
    "look_ups": "the required look-ups",
    "errors": "the errors to plant",
    "script": "the scripted assistant",
}


def service_of(study: Study, name: str) -> TableService:
    for service in study.services:
        if service.name == name:
            return service
    raise NotFound(f"The draft has no service “{name}”. Someone may have removed or renamed it.")


def tasks_of(study: Study, service: str) -> list[Task]:
    return [task for task in study.all_tasks if task.service == service]


def with_new_service(installation: Installation, study: Study, name: str) -> Study:
    _check_name(study, name)
    data = data_of(study)
    data.setdefault("services", []).append({"name": name})
    return study_from_form(installation, data)


def place_in_words(study: Study, location: Location) -> str:
    """Where a fault lies that a change to a service has caused elsewhere."""
    for start, task in _placed_tasks(study):
        if location[: len(start)] == start:
            inside = location[len(start) :]
            part = f", in {_TASK_PARTS.get(str(inside[0]), inside[0])}" if inside else ""
            return f"The task {task.id}{part}"
    match location:
        case ("services", int(service), "actions", int(at), *_):
            return f"The action {study.services[service].actions[at].name}"
        case ("services", int(service), "tables", int(at), *_) if at < len(study.services[service].tables):
            return f"The table {study.services[service].tables[at].heading}"
        case ("services", *_):
            return "The service"
    return faults.place_in_words(location).capitalize()


@dataclass(frozen=True)
class ServiceEditor:
    """Changes a service. Its methods give the changed study, or raise `Refused`."""

    installation: Installation
    study: Study
    name: str

    @property
    def service(self) -> TableService:
        return service_of(self.study, self.name)

    @property
    def location(self) -> Location:
        return ("services", self.study.services.index(self.service))

    def renamed(self, name: str) -> Study:
        if name != self.name:
            _check_name(self.study, name)
        data, service, tasks = self._data()
        service["name"] = name
        for task in tasks:
            task["service"] = name
        return self._checked(data)

    def removed(self) -> Study:
        _refuse_if_used(
            f"The service {self.name}", [f"the task {task.id}" for task in tasks_of(self.study, self.name)]
        )
        data, service, _ = self._data()
        data["services"].remove(service)
        return study_from_form(self.installation, data)

    def with_table(self, old: str | None, table: Data) -> Study:
        """Adds a table, or puts it in place of the one that was named `old`."""
        data, service, tasks = self._data()
        if old is None:
            service["tables"].append(table)
            return self._checked(data)
        kept = {column["name"] for column in table["columns"]}
        for column in self.service.table[old].columns:
            if column.name not in kept and (users := ", ".join(self._asking_for(old, column.name))):
                raise Refused(
                    f"The rows have no column “{column.heading}”, which is used by {users}."
                    " To call it something else, keep its heading and change its label."
                )
        service["tables"][list(self.service.table).index(old)] = table
        _rename_table(service, tasks, old, table["name"])
        return self._checked(data)

    def without_table(self, name: str) -> Study:
        _refuse_if_used(f"The table {self.service.table[name].heading}", list(self._users_of_table(name)))
        data, service, _ = self._data()
        del service["tables"][list(self.service.table).index(name)]
        return self._checked(data)

    def with_action(self, old: str | None, action: Data) -> Study:
        """Adds an action, or puts it in place of the one that was named `old`."""
        data, service, tasks = self._data()
        if old is None:
            service["actions"].append(action)
            return self._checked(data)
        # A faulty action would also show as a fault of each task that uses it.
        self.declared_with(old, action)
        service["actions"][list(self.service.scopes).index(old)] = action
        for task in tasks:
            task.update(_with_action_renamed(task, {old: action["name"]}))
        return self._checked(data)

    def without_action(self, name: str) -> Study:
        tasks = [f"the task {task.id}" for task in tasks_of(self.study, self.name) if name in task.actions]
        _refuse_if_used(f"The action {name}", tasks)
        data, service, _ = self._data()
        del service["actions"][list(self.service.scopes).index(name)]
        return self._checked(data)

    def declared_with(self, old: str, action: Data) -> TableService:
        """The service with a changed action, whatever that would do to its tasks."""
        _, service, _ = self._data()
        index = list(self.service.scopes).index(old)
        if action["name"] != old and action["name"] in self.service.scopes:
            reason = "the service has an action of this name already"
            raise Faulty(reason, {(*self.location, "actions", index, "name"): reason})
        service["actions"][index] = action
        try:
            return Document("", service).validate(TableService)
        except Faulty as faulty:
            placed = {(*self.location, *at): reason for at, reason in faulty.faults.items()}
            raise Faulty(str(faulty), placed) from None

    def _data(self) -> tuple[Data, Data, list[Data]]:
        """The study's data, and within it the service's and its tasks'."""
        data = data_of(self.study)
        tasks = [_at(data, place) for place, task in _placed_tasks(self.study) if task.service == self.name]
        return data, _at(data, self.location), tasks

    def _checked(self, data: Data) -> Study:
        """The study in the data, with the plans and scripts that the builder wrote brought up to date."""
        worlds = self.installation.worlds
        changed = study_from(Document("", data), None, None)
        data = data_of(changed)
        for (place, before), (_, after) in zip(
            _placed_tasks(self.study), _placed_tasks(changed), strict=True
        ):
            if before.service == self.name and any(parts := written_parts(worlds, before)):
                fresh = rewritten(worlds, after, parts).model_dump(mode="json")
                _at(data, place).update({name: fresh[name] for name in ("plan", "intends", "script")})
        return study_from_form(self.installation, data)

    def _asking_for(self, table: str, column: str) -> Iterator[str]:
        """Without its column such a parameter would still be taken, and then stored nowhere."""
        for action in self.service.actions:
            if action.table == table and column in (parameter.name for parameter in action.parameters):
                yield f"the action {action.name}"

    def _users_of_table(self, name: str) -> Iterator[str]:
        for table in self.service.tables:
            for column in table.columns:
                if column.row_of == name and table.name != name:
                    yield f"the column “{column.heading}” of {table.heading}"
        for action in self.service.actions:
            looked_into = [refusal.table for refusal in action.refuse]
            if name in (action.table, *looked_into, *(parameter.row_of for parameter in action.parameters)):
                yield f"the action {action.name}"


def _check_name(study: Study, name: str) -> None:
    try:
        Document("", {"name": name}).validate(TableService)
    except Faulty as faulty:
        raise Refused.at("name", faulty.faults["name",].capitalize()) from None
    if any(service.name == name for service in study.services):
        raise Refused.at("name", "The study has a service of this name already")
    if tasks := tasks_of(study, name):
        raise Refused.at("name", f"The task {tasks[0].id} uses an installed service of this name")


def _refuse_if_used(what: str, users: list[str]) -> None:
    if users:
        raise Refused(f"{what} is still used by {', '.join(users)}. Change or remove that first.")


def _placed_tasks(study: Study) -> Iterator[tuple[Location, Task]]:
    for index, task in enumerate(study.tasks):
        yield ("tasks", index), task
    for placed in study.outline:
        if isinstance(placed.page, PracticePage):
            yield (*placed.location, "task"), placed.page.task.among(study.services)


def _at(data: Any, location: Location) -> Data:
    for key in location:
        data = data[key]
    assert isinstance(data, dict)
    return data


def _rename_table(service: Data, tasks: list[Data], old: str, new: str) -> None:
    parts = [column for table in service["tables"] for column in table["columns"]]
    for action in service["actions"]:
        parts += [action, *action.get("parameters", ()), *action.get("refuse", ())]
    for part in parts:
        part.update({field: new for field in ("table", "row_of") if part.get(field) == old})
    for task in tasks:
        task["world"] = {new if name == old else name: rows for name, rows in task["world"].items()}
        for error in task["errors"]:
            if (error["path"] or "").startswith(f"{old}."):
                error["path"] = new + error["path"].removeprefix(old)


def _with_action_renamed(part: Any, names: Mapping[str, str], field: str = "") -> Any:
    if isinstance(part, list):
        return [_with_action_renamed(entry, names, field) for entry in part]
    if field == "action_risks":
        return {names.get(action, action): risk for action, risk in part.items()}
    if isinstance(part, dict) and field not in _RESEARCHERS_OWN:
        return {name: _with_action_renamed(value, names, name) for name, value in part.items()}
    return names.get(part, part) if field in _NAMING_ACTIONS else part
