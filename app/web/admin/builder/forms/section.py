"""A section: one form of the builder, and the part of a study's data that it edits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.usecases.authoring.documents import Location
from app.web.admin.builder.forms.parts import Group, Sheet

ROOT = "f"
Data = dict[str, Any]


@dataclass(frozen=True)
class Section:
    """`value` is what the form shows of the study's data. `put` writes what was read into that data."""

    title: str
    intro: str
    form: Group
    value: Data
    put: Callable[[Data, Data], object]
    at: Location = ()

    def sheet(self) -> Sheet:
        sheet = Sheet()
        self.form.write(sheet, ROOT, self.value)
        return sheet


def pick(data: Data, *names: str) -> Data:
    return {name: data[name] for name in names}


def held(data: Any, at: Location) -> Any:
    return held(data[at[0]], at[1:]) if at else data


def replace_at(at: Location) -> Callable[[Data, Data], object]:
    """An index past the end of a list adds to it."""

    def put(data: Data, value: Data) -> None:
        holder = held(data, at[:-1])
        if at[-1] == len(holder):
            holder.append(value)
        else:
            holder[at[-1]] = value

    return put


def task_places(data: Data) -> dict[str, Location]:
    places: list[Location] = [("tasks", index) for index in range(len(data["tasks"]))]
    return {held(data, at)["id"]: at for at in places + _on_pages(data, "task")}


def questionnaire_places(data: Data) -> dict[str, Location]:
    places: list[Location] = [("plan_questions",), ("execution_questions",)]
    return {held(data, at)["id"]: at for at in places + _on_pages(data, "questionnaire")}


def _on_pages(data: Data, name: str) -> list[Location]:
    return [("pages", index, name) for index, page in enumerate(data["pages"]) if name in page]
