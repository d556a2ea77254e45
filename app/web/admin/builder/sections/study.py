"""The builder's sections for a study as a whole."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from flask import request, url_for

from app.domain.participation import page_models
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import INTERVENTION_SETTINGS, MODE_SETTINGS, MODEL_SETTINGS, Settings
from app.domain.study.consent import notice
from app.domain.study.definition import Factor, Study
from app.domain.tasks.task import Task
from app.usecases.authoring.documents import Location
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.study_files import built_in
from app.web.admin.builder.forms.inputs import inputs, prose, select, setting, some_settings, ticks
from app.web.admin.builder.forms.parts import Get, Group, Input, Maybe, Members, Pairs, Rows, plain_text
from app.web.admin.builder.forms.section import Data, Section, held, pick, questionnaire_places, task_places
from app.web.admin.builder.sections import fieldwork
from simulated_apis.display import label

_ASSISTANT = {"assistant", "plan_source", "scripted_mistakes", *MODEL_SETTINGS} - MODE_SETTINGS
_IN_TRIALS = ("plan_questions", "execution_questions")
_PAGE_KINDS = {
    "text": "Instructions",
    "questionnaire": "Questionnaire",
    "practice": "Practice task",
    "tasks": "The tasks",
    "comparisons": "Comparisons of the tasks' plans",
    "questions": "Questions",
    "break": "Break between sittings",
}


def basics(study: Study) -> Section:
    form = Group(lambda _: [*inputs(Study, "title"), *prose(Study, "consent", "debrief")])
    intro = f"What participants read first, and last. Below the consent text, Planlab adds: “{notice(study)}”"
    return Section("Consent", intro, form, pick(data_of(study), "title", "consent", "debrief"), dict.update)


def factors(study: Study) -> Section:
    def level(get: Get) -> Members:
        yield "key", Input("Level's name", help="Short, since it names cells. Participants never see it")
        yield "value", some_settings("", "setting", start=1)

    def factor(get: Get) -> Members:
        yield from inputs(Factor, "name", "within")
        yield "levels", Pairs("Levels", "level", Group(level), start=2)

    def put(data: Data, value: Data) -> None:
        """Targets, bonuses and omissions of cells that no longer exist go with them."""
        between = [each["levels"] for each in value["factors"] if not each["within"]] or [["all"]]
        data |= value

        def exists(cell: str) -> bool:
            levels = cell.split("-")
            return len(levels) == len(between) and all(a in b for a, b in zip(levels, between, strict=True))

        data["targets"] = {cell: n for cell, n in data["targets"].items() if exists(cell)}
        data["pay"]["per_cell"] = {cell: n for cell, n in data["pay"]["per_cell"].items() if exists(cell)}
        data["left_out"] = list(filter(exists, data["left_out"]))

    intro = "A level changes some settings. Any setting can be a factor, the model included."
    form = Group(lambda _: [("factors", Rows("", "factor", Group(factor)))])
    return Section("Factors", intro, form, pick(data_of(study), "factors"), put)


def cells(study: Study) -> Section:
    def target(cell: str) -> Input:
        settings = study.settings_for(study.grid[cell])
        varied = [
            name
            for factor in study.factors
            if not factor.within
            for name in set().union(*factor.levels.values())
        ]
        told = (
            f"{label(name)}: {plain_text(getattr(settings, name))[:40] or 'no'}" for name in sorted(varied)
        )
        return Input(cell, help=" · ".join(told))

    def form(get: Get) -> Members:
        yield from inputs(Study, "target")
        yield (
            "targets",
            Group(
                lambda _: ((cell, target(cell)) for cell in study.grid),
                "The cells",
                "Fill in a number only for a cell that needs a target of its own",
            ),
        )
        yield "left_out", ticks("Cells to leave out", study.grid, required=False)

    def put(data: Data, value: Data) -> None:
        data |= value | {"targets": {cell: n for cell, n in value["targets"].items() if n}}

    intro = "Each combination of the between-participant factors is a cell."
    return Section("Cells", intro, Group(form), pick(data_of(study), "target", "targets", "left_out"), put)


def _settings(study: Study, title: str, intro: str, names: Iterable[str]) -> Section:
    varied = {
        name: factor.name for factor in study.factors for level in factor.levels.values() for name in level
    }
    parts = {name: setting(name) for name in names}
    for name in parts.keys() & varied.keys():
        parts[name] = replace(parts[name], help=f"Factor {varied[name]} overrides this")
    value = pick(data_of(study)["settings"], *parts)
    return Section(
        title,
        intro,
        Group(lambda _: parts.items()),
        value,
        lambda data, new: data["settings"].update(new),
        ("settings",),
    )


def assistant(study: Study) -> Section:
    intro = (
        "Who writes plans and suggests actions. Keys stay in the server's environment, and never in a study."
    )
    return _settings(
        study, "Assistant", intro, (name for name in Settings.model_fields if name in _ASSISTANT)
    )


def mode(study: Study) -> Section:
    intro = (
        "How the assistant plans and acts. To compare modes, make the mode a factor. An empty prompt is"
        " Planlab's own."
    )
    return _settings(study, "Mode", intro, (name for name in Settings.model_fields if name in MODE_SETTINGS))


def oversight(study: Study) -> Section:
    intro = "What participants can see and do in a task, unless a factor changes it."
    return _settings(
        study,
        "Oversight",
        intro,
        (
            name
            for name in Settings.model_fields
            if name not in _ASSISTANT | MODE_SETTINGS | INTERVENTION_SETTINGS
        ),
    )


def interventions(study: Study) -> Section:
    intro = (
        "Aids against misplaced trust, and errors that are planted on purpose. Each task lists its own"
        " errors."
    )
    return _settings(
        study,
        "Interventions",
        intro,
        (name for name in Settings.model_fields if name in INTERVENTION_SETTINGS),
    )


def tasks(study: Study) -> Section:
    old = data_of(study)
    own = task_places(old)

    def form(get: Get) -> Members:
        yield from inputs(Study, "task_order")
        row = Group(lambda _: [("id", select("Task", own | built_in(Task)))])
        help = "Removing a task that you have edited deletes those edits from the draft"
        yield "tasks", Rows("Tasks", "task", row, help, link=lambda get: _link("task", own, get("id")))

    def put(data: Data, value: Data) -> None:
        data |= value | {"tasks": [_own_or_named(old, own, row["id"]) for row in value["tasks"]]}

    value = {"task_order": old["task_order"], "tasks": [pick(task, "id") for task in old["tasks"]]}
    return Section("Tasks", "Every participant does each of these once.", Group(form), value, put)


def pages(study: Study) -> Section:
    old = data_of(study)
    own = {"task": task_places(old), "questionnaire": questionnaire_places(old)}
    own |= dict.fromkeys(_IN_TRIALS, own["questionnaire"])
    questionnaires = own["questionnaire"] | built_in(Questionnaire)

    def part(get: Get) -> Members:
        yield from prose(page_models.Section, "text")
        yield "when", some_settings("", "condition")

    def page(get: Get) -> Members:
        yield (
            "kind",
            Input("Kind", "select", options=list(_PAGE_KINDS.items()), default="text", refreshes=True),
        )
        if get("kind") == "text":
            yield from inputs(page_models.TextPage, "title")
            help = "A passage with conditions shows only under those settings"
            yield "sections", Rows("Passages", "passage", Group(part), help, start=1)
        elif get("kind") == "questionnaire":
            yield "questionnaire", select("Questionnaire", questionnaires)
            yield from inputs(page_models.QuestionnairePage, "tries")
        elif get("kind") == "tasks":
            yield from inputs(page_models.TasksPage, "count")
        elif get("kind") == "break":
            yield from prose(page_models.BreakPage, "text")
            yield from inputs(page_models.BreakPage, "opens_after_hours", "closes_after_hours", "code", "url")
        elif get("kind") == "questions":
            yield from inputs(page_models.QuestionsPage, "count", "compare", "follow")
        elif get("kind") == "practice":
            yield "task", select("Task", own["task"] | built_in(Task))
            exercise = Group(lambda _: prose(page_models.SplitExercise, "plan", "hint"))
            yield "split_exercise", Maybe("", "split exercise", exercise)

    def summary(get: Get) -> str:
        about = get({"text": "title", "practice": "task"}.get(get("kind"), get("kind")))
        return ": ".join(filter(None, (_PAGE_KINDS.get(get("kind")), about)))

    def link(get: Get) -> str:
        name = "task" if get("kind") == "practice" else "questionnaire"
        return _link(name, own[name], get(name))

    def form(get: Get) -> Members:
        yield "pages", Rows("", "page", Group(page), summary=summary, link=link)
        for name in _IN_TRIALS:
            yield name, select(label(name), questionnaires, help="Asked inside every task")

    def each_part(holders: Data, swap: Callable[[str, Data], object]) -> Data:
        def swapped(holder: Data) -> Data:
            return holder | {name: swap(name, holder) for name in own if name in holder}

        return swapped(holders) | {"pages": [swapped(each) for each in holders["pages"]]}

    def put(data: Data, value: Data) -> None:
        data |= each_part(value, lambda name, holder: _own_or_named(old, own[name], holder[name]))

    value = each_part(pick(old, "pages", *_IN_TRIALS), lambda name, holder: holder[name]["id"])
    intro = "What follows consent, in order. Removing a page also removes its questionnaire from the draft."
    return Section("Pages", intro, Group(form), value, put)


def _own_or_named(data: Data, places: dict[str, Location], name: str) -> object:
    """The study's own copy, or else the name, which loads the built-in one."""
    return held(data, places[name]) if name in places else name


def _link(kind: str, own: dict[str, Location], name: str) -> str:
    return (
        url_for(f"admin.design.{kind}", slug=(request.view_args or {})["slug"], name=name)
        if name in own
        else ""
    )


SECTIONS: dict[str, Callable[[Study], Section]] = {
    "consent": basics,
    "factors": factors,
    "cells": cells,
    "assistant": assistant,
    "mode": mode,
    "oversight": oversight,
    "interventions": interventions,
    "tasks": tasks,
    "pages": pages,
    "rules": fieldwork.rules,
    "recruiting": fieldwork.recruiting,
    "costs": fieldwork.costs,
}
