"""Loads study, task and questionnaire files, each by a built-in name or by its path."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from app.domain.base import Refused
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.export.layout import clashing_column
from app.paths import PRESETS, data_folder
from app.table_files import read_table
from app.usecases.authoring.banks import read_bank
from app.usecases.authoring.documents import MAX_BYTES, Document, Location, read_document
from app.usecases.authoring.frozen_files import frozen_version
from app.usecases.authoring.task_checks import check_task
from app.usecases.simulation.worlds import FaultyTask, Worlds

BUILT_IN: dict[type, Path] = {
    Study: PRESETS / "studies",
    Task: data_folder("tasks"),
    Question: PRESETS / "banks",
    Questionnaire: PRESETS / "questionnaires",
}


def built_in(kind: type) -> dict[str, Path]:
    return {
        file.stem: file for file in sorted(BUILT_IN[kind].glob("*.jsonl" if kind is Question else "*.yaml"))
    }


def load_task(name: str, worlds: Worlds | None, folder: Path | None = Path()) -> Task:
    return task_from(_read(_locate(Task, name, folder)), worlds)


def load_questionnaire(name: str, folder: Path | None = None) -> Questionnaire:
    return _read(_locate(Questionnaire, name, folder)).validate(Questionnaire)


def load_bank(name: str, folder: Path | None) -> tuple[Question, ...]:
    with (file := _locate(Question, name, folder)).open("rb") as opened:
        return read_bank(str(file), read_table(str(file), opened))


def task_from(document: Document, worlds: Worlds | None) -> Task:
    task = document.validate(Task)
    _check(task, worlds, document, ())
    return task


def load_study(name: str, worlds: Worlds | None, folder: Path | None = Path()) -> Study:
    """Without `worlds`, tasks are not tried out. So the study's services need not be installed."""
    file = _locate(Study, name, folder)
    return frozen_version(file, worlds) or study_from(_read(file), worlds, file.parent)


def study_from(document: Document, worlds: Worlds | None, folder: Path | None) -> Study:
    """Parts given by name are looked for among the built-in ones, and in `folder` if there is one."""
    while (name := document.data.pop("based_on", None)) is not None:
        try:
            base = _read(_locate(Study, str(name), None)).data
        except Refused as missing:
            raise document.fault(("based_on",), str(missing)) from None
        document.data = base | document.data
    if isinstance(name := document.data.get("questions"), str):
        try:
            document.data["questions"] = load_bank(name, folder)
        except Refused as faulty:
            raise document.fault(("questions",), str(faulty)) from None
    inline = []
    for holder, at, kind in _parts(document.data):
        name = holder[at[-1]]
        if isinstance(name, str):
            try:
                _locate(kind, name, folder)
            except Refused as missing:
                raise document.fault(at, str(missing)) from None
            holder[at[-1]] = (
                load_task(name, worlds, folder) if kind is Task else load_questionnaire(name, folder)
            )
        elif kind is Task:
            inline.append((name, at))
    study = document.validate(Study)
    for data, at in inline:
        _check(Task.model_validate(data), worlds, document, at)
    if clash := clashing_column(study):
        raise document.fault((), f"{clash}; rename the item, scale or factor")
    return study


def _parts(study: dict[str, Any]) -> Iterator[tuple[Any, Location, type[Task] | type[Questionnaire]]]:
    """Each place in a study's data where a task or a questionnaire stands, with what holds it."""
    lists: dict[str, list[Any]] = {key: value for key, value in study.items() if isinstance(value, list)}
    tasks, pages = lists.get("tasks", []), lists.get("pages", [])
    for index in range(len(tasks)):
        yield tasks, ("tasks", index), Task
    for key in ("plan_questions", "execution_questions"):
        if key in study:
            yield study, (key,), Questionnaire
    for index, page in enumerate(pages):
        if isinstance(page, dict) and "task" in page:
            yield page, ("pages", index, "task"), Task
        if isinstance(page, dict) and "questionnaire" in page:
            yield page, ("pages", index, "questionnaire"), Questionnaire


def _locate(kind: type, name: str, folder: Path | None) -> Path:
    known = built_in(kind)
    if name.lower() in known:
        return known[name.lower()]
    if folder is not None and (folder / name).is_file():
        return folder / name
    also = "no file and " if folder is not None else ""
    noun = "bank" if kind is Question else kind.__name__.lower()
    raise Refused(f"“{name}” is {also}no built-in {noun}. Built in: {', '.join(known)}.")


def _read(file: Path) -> Document:
    with file.open("rb") as opened:
        return read_document(str(file), opened.read(MAX_BYTES + 1))


def _check(task: Task, worlds: Worlds | None, document: Document, at: Location) -> None:
    try:
        if worlds:
            check_task(worlds, task)
    except FaultyTask as fault:
        raise document.fault((*at, *fault.field), str(fault)) from None
