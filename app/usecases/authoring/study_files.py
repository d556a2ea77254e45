"""Loads study, task and questionnaire files, each by a built-in name or by its path."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import yaml
from pydantic import ValidationError

from app.domain.base import STORED, Refused
from app.domain.faults import FaultAt, Location
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.study.rules import places_of_name
from app.domain.tables.manifest import MANIFEST, Manifest
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.task import Task
from app.export.layout import clashing_column
from app.export.measures import plans_of
from app.paths import PRESETS, data_folder
from app.table_files import read_table
from app.usecases.authoring.banks import read_bank
from app.usecases.authoring.documents import (
    MAX_BYTES,
    MAX_STUDY_FILE_BYTES,
    Document,
    read_document,
    read_study_document,
)
from app.usecases.authoring.limits import check_counts, check_size, check_study_size
from app.usecases.authoring.media.folders import DiskFolder, StudyFolder
from app.usecases.authoring.page_data import located_pages
from app.usecases.authoring.phrase_files import fill_in_phrases
from app.usecases.authoring.rubric_checks import check_rubrics
from app.usecases.authoring.service_files import fill_in_services
from app.usecases.authoring.stimuli.entries import fill_in_stimuli
from app.usecases.authoring.task_checks import check_actions, check_task
from app.usecases.simulation.worlds import FaultyTask, Worlds

_BUILT_IN_FOLDERS: dict[type, Path] = {
    Study: PRESETS / "studies",
    Task: data_folder("tasks"),
    Question: PRESETS / "banks",
    Questionnaire: PRESETS / "questionnaires",
}
# What a study claims is its author's own.
_NOT_INHERITED = ("hypotheses", "correction", "compare_with")


class Folder(Protocol):
    """Where the files that a study names lie: a path, or something that stands for one."""

    def __truediv__(self, name: str, /) -> Path: ...


class _Part(NamedTuple):
    """A place in a study's data where a task or a questionnaire stands, written out or by its name."""

    kind: type[Task] | type[Questionnaire]
    holder: Any
    location: Location

    @property
    def given(self) -> Any:
        return self.holder[self.location[-1]]


def built_in(kind: type) -> dict[str, Path]:
    """The built-in files of a kind, by name. `Question` stands for banks."""
    pattern = "*.jsonl" if kind is Question else "*.yaml"
    return {file.stem: file for file in sorted(_BUILT_IN_FOLDERS[kind].glob(pattern))}


def load_task(name: str, worlds: Worlds | None, folder: Folder | None = Path()) -> Task:
    return task_from(_read(_locate(Task, name, folder)), worlds)


def load_questionnaire(name: str, folder: Folder | None = None) -> Questionnaire:
    return _read(_locate(Questionnaire, name, folder)).validate(Questionnaire)


def load_bank(name: str, folder: Folder | None) -> tuple[Question, ...]:
    file = _locate(Question, name, folder)
    with file.open("rb") as opened:
        return read_bank(str(file), read_table(str(file), opened), for_a_study=True)


def task_from(document: Document, worlds: Worlds | None, services: Iterable[TableService] = ()) -> Task:
    """`services` are those that its study declares."""
    task = document.validate(Task).among(services)
    _check_task_at(task, worlds, document, ())
    return task


def study_file(name: str) -> Path:
    """The file of a preset, or the one at this path."""
    return _locate(Study, name, Path())


def load_study(name: str, worlds: Worlds | None, folder: Folder | None = Path()) -> Study:
    """A study by its name or path. Without `worlds`, tasks are not tried out, and need no service."""
    file = _locate(Study, name, folder)
    if is_as_exported(file):
        return _exported_version(file, worlds)
    with file.open("rb") as opened:
        document = read_study_document(str(file), opened.read(MAX_STUDY_FILE_BYTES + 1))
    return study_from(document, worlds, DiskFolder(file.parent))


def study_from(document: Document, worlds: Worlds | None, folder: StudyFolder | None) -> Study:
    """The study in a document. Parts given by name are built in, or else files in `folder`."""
    _fill_in_base(document)
    check_counts(document)
    task_rules = _take_out_task_rules(document)
    _fill_in_bank(document, folder)
    fill_in_stimuli(document, folder)
    fill_in_phrases(document, lambda name: _locate_table(name, folder))
    services = fill_in_services(document, lambda name: None if folder is None else folder / name)
    # Tasks that have a file of their own are checked as they are loaded.
    inline_tasks = [
        (part.given, part.location)
        for part in _parts(document.data)
        if part.kind is Task and not isinstance(part.given, str)
    ]
    _fill_in_parts(document, worlds, folder)
    _put_in_task_rules(document, task_rules)
    study = document.validate(Study)
    check_study_size(document, study)
    for data, location in inline_tasks:
        _check_task_at(Task.model_validate(data).among(services), worlds, document, location)
    if clash := clashing_column(study):
        name, reason = clash
        *others, last = places_of_name(study, name.partition(".")[0]) or [()]
        raise document.fault(last, reason, others)
    try:
        check_rubrics(study, worlds)
        plans_of(study)
    except FaultAt as fault:
        raise document.fault(fault.location, str(fault), fault.also) from None
    return study


def is_as_exported(file: Path) -> bool:
    """Whether the manifest beside the file vouches for it. Whoever has edited it is an author."""
    try:
        listed = Manifest.model_validate_json(file.with_name(MANIFEST).read_bytes()).files
    except (OSError, ValidationError):
        return False
    with file.open("rb") as opened:
        digest = hashlib.file_digest(opened, "sha256").hexdigest()
    return file.name in listed and listed[file.name].sha256 == digest


def _exported_version(file: Path, worlds: Worlds | None) -> Study:
    """A version from an export, read as a stored one is: without the rules for authors."""
    study = Study.model_validate(yaml.load(file.read_bytes(), yaml.CSafeLoader), context=STORED)
    if worlds:
        for task in study.all_tasks:
            try:
                check_actions(worlds, task)
            except FaultyTask as fault:
                raise Refused(f"{file}: task {task.id}: {fault}") from None
    return study


def _fill_in_base(document: Document) -> None:
    """Adds the fields of the built-in study that it is `based_on`, which may be based on another."""
    while (name := document.data.pop("based_on", None)) is not None:
        try:
            base = _read(_locate(Study, str(name), None)).data
        except Refused as missing:
            raise document.fault(("based_on",), str(missing)) from None
        inherited = {field: value for field, value in base.items() if field not in _NOT_INHERITED}
        document.data = inherited | document.data


def _take_out_task_rules(document: Document) -> dict[int, Any]:
    """Leaves only the task of each entry like `{task: alarm, when: ...}`, and gives the rules by index."""
    tasks, rules = document.data.get("tasks"), {}
    for index, entry in enumerate(tasks if isinstance(tasks, list) else ()):
        if not isinstance(entry, dict):
            continue
        # With nothing but a rule beside it, an id can only be a task's name.
        name = "id" if entry.keys() == {"id", "when"} else "task"
        if name in entry:
            if others := entry.keys() - {name, "when"}:
                raise document.fault(("tasks", index, min(others)), "beside `task` there can only be `when`")
            document.data["tasks"][index] = entry[name]
            document.lift(("tasks", index, name))
            if "when" in entry:
                rules[index] = entry["when"]
    return rules


def _put_in_task_rules(document: Document, rules: dict[int, Any]) -> None:
    tasks = document.data.get("tasks")
    for index, rule in rules.items():
        task = tasks[index].model_dump() if isinstance(tasks[index], Task) else tasks[index]
        if isinstance(task, dict):
            tasks[index] = task | {"when": rule}


def _fill_in_bank(document: Document, folder: Folder | None) -> None:
    name = document.data.get("questions")
    if isinstance(name, str):
        try:
            document.data["questions"] = load_bank(name, folder)
        except Refused as faulty:
            raise document.fault(("questions",), str(faulty)) from None


def _fill_in_parts(document: Document, worlds: Worlds | None, folder: Folder | None) -> None:
    """Puts each task and questionnaire in the place of its name. A name that comes again is read once."""
    loaded: dict[tuple[type, str], tuple[Task | Questionnaire, Document]] = {}
    size = 0
    for part in _parts(document.data):
        if not isinstance(part.given, str):
            continue
        key = part.kind, part.given
        if key not in loaded:
            loaded[key] = _load_part(part.given, part, document, worlds, folder)
        model, document.parts[part.location] = loaded[key]
        size += len(model.model_dump_json())
        check_size(document, size)
        part.holder[part.location[-1]] = model


def _parts(study: dict[str, Any]) -> Iterator[_Part]:
    """The parts of a study's data, which has not been validated yet."""
    tasks = study.get("tasks")
    if isinstance(tasks, list):
        for index in range(len(tasks)):
            yield _Part(Task, tasks, ("tasks", index))
    for key in ("plan_questions", "execution_questions"):
        if key in study:
            yield _Part(Questionnaire, study, (key,))
    for location, page in located_pages(study):
        if "task" in page:
            yield _Part(Task, page, (*location, "task"))
        if "questionnaire" in page:
            yield _Part(Questionnaire, page, (*location, "questionnaire"))


def _load_part(
    name: str, part: _Part, document: Document, worlds: Worlds | None, folder: Folder | None
) -> tuple[Task | Questionnaire, Document]:
    """A part by its name, and its file. An unknown name is the study's fault, and any other that file's."""
    try:
        file = _locate(part.kind, name, folder)
    except Refused as missing:
        raise document.fault(part.location, str(missing)) from None
    own = _read(file)
    services = document.data.get("services", ())
    return task_from(own, worlds, services) if part.kind is Task else own.validate(Questionnaire), own


def _locate(kind: type, name: str, folder: Folder | None) -> Path:
    known = built_in(kind)
    if name.lower() in known:
        return known[name.lower()]
    if folder is not None and (folder / name).is_file():
        return folder / name
    also = "no file and " if folder is not None else ""
    noun = "bank" if kind is Question else kind.__name__.lower()
    raise Refused(f"“{name}” is {also}no built-in {noun}. Built in: {', '.join(known)}.")


def _locate_table(name: str, folder: Folder | None) -> Path:
    if folder is not None and (folder / name).is_file():
        return folder / name
    raise Refused(
        f"there is no table “{name}” beside the study file. In the builder, upload it under Language."
    )


def _read(file: Path) -> Document:
    with file.open("rb") as opened:
        return read_document(str(file), opened.read(MAX_BYTES + 1))


def _check_task_at(task: Task, worlds: Worlds | None, document: Document, location: Location) -> None:
    if not worlds:
        return
    try:
        check_task(worlds, task)
    except FaultyTask as fault:
        raise document.fault((*location, *fault.field), str(fault)) from None
