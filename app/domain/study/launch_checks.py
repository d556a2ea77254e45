"""What a researcher should know before opening a study, as far as its definition tells."""

import itertools
from collections.abc import Iterator
from statistics import mean
from typing import Literal, NamedTuple

from app.domain.measures import trust
from app.domain.settings import MODEL_SETTINGS, Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial.features.planted_errors import eligible
from app.domain.trial.modes import STEPWISE
from app.domain.values import Levels

PLACEHOLDER = "[placeholder"
USUAL_STEPS = 3


class Check(NamedTuple):
    level: Literal["good", "note", "warning", "obstacle"]
    title: str
    detail: str = ""


def checks(study: Study) -> Iterator[Check]:
    if PLACEHOLDER in study.consent.lower():
        yield Check("warning", "The consent text still holds a placeholder", "Use your approved text.")
    else:
        yield Check("good", "The consent text holds no placeholder")
    if adapted := [each.id for each in study.all_questionnaires if each.wording == "adapted"]:
        advice = "To claim the published instrument, replace the wording of: "
        yield Check("warning", "Some questionnaires have adapted wording", f"{advice}{', '.join(adapted)}.")
    else:
        yield Check("good", "No questionnaire has adapted wording")
    if scripted := [each for each in study.all_settings if each.assistant == "scripted" and study.all_tasks]:
        detail = "Its output is no evidence about any model."
        if any("user" in (each.planning, each.execution) for each in scripted):
            detail += " It misses paraphrases of what people write, so do not collect real data with it."
        yield Check("warning", "The scripted assistant is in use", detail)
    yield from map(Check._make, trust.findings(study))
    yield from _design(study)
    yield from _questions(study)
    yield from _errors(study)
    yield from _recruiting(study)
    yield _calls(study)


def _design(study: Study) -> Iterator[Check]:
    for factor in study.factors:
        for one, other in itertools.combinations(factor.levels, 2):
            if all(
                _felt(study, rest | {factor.name: one}) == _felt(study, rest | {factor.name: other})
                for rest in (cell | within for cell in study.cells.values() for within in study.within)
            ):
                yield Check(
                    "warning",
                    f"Levels {one} and {other} of {factor.name} would look the same",
                    "Give them different settings. A model's settings count only with the LLM assistant.",
                )
                break
        if factor.within and _conditions(study) & set().union(*factor.levels.values()):
            yield Check(
                "warning",
                f"Pages depend on {factor.name}, which varies within participants",
                "People see the instructions and page questions of all its levels. Check that they fit.",
            )
    if study.pay.per_good_plan and any(each.mode in (*STEPWISE, "routed") for each in study.all_settings):
        yield Check(
            "warning",
            "Some people cannot earn the bonus for good plans",
            "A sequential or hierarchical trial has no plan to rate.",
        )
    if len(study.tasks) % len(study.within):
        yield Check("warning", "The tasks do not divide evenly among the within-participant levels")
    for item in (*study.plan_questions.items, *study.execution_questions.items):
        if (item.position or 0) > len(study.tasks):
            yield Check(
                "warning", f"Item {item.id} is never asked", f"There is no task at position {item.position}."
            )


def _questions(study: Study) -> Iterator[Check]:
    page = study.questions_page
    if page and not (study.questions and (page.compare or page.follow)):
        yield Check(
            "obstacle", "The page of questions would be empty", "Give it a bank, and something to do."
        )
    if page and (lacking := [each.id for each in study.questions if len(each.plans) < 2]):
        yield Check(
            "obstacle",
            f"Question {lacking[0]} has fewer than two plans",
            f"{len(lacking):,} questions lack them. planlab bank plans has a model write them.",
        )
    if study.questions and not page:
        yield Check("warning", "The question bank is never used", "Add a page of kind questions.")
    if any(each.kind == "comparisons" for each in study.pages) and not any(
        task.rival_plans for task in study.tasks
    ):
        yield Check("obstacle", "The page of comparisons would be empty", "Give a task other plans.")


def _errors(study: Study) -> Iterator[Check]:
    planting = [each for each in study.all_settings if each.planted_errors != "none"]
    if bare := [task.id for task in study.tasks if not all(eligible(task, each) for each in planting)]:
        yield Check(
            "warning",
            "Some tasks have no error of the kind to plant",
            f"They run without: {', '.join(bare)}.",
        )
    if planting and (study.pay.per_good_plan or study.pay.per_correct_execution):
        yield Check(
            "warning",
            "Planted errors can cost people their bonus",
            "Make up for it where they cannot mend them.",
        )
    if any(each.uncertainty == "researcher" for each in study.all_settings) and not any(
        task.uncertain for task in study.tasks
    ):
        yield Check(
            "warning", "No card would be marked as uncertain", "Name the uncertain actions in a task."
        )


def _recruiting(study: Study) -> Iterator[Check]:
    platform, endings = study.recruiting.platform, study.endings
    if not all(map(study.target_for, study.cells)):
        yield Check("note", "The cells have no target", "The study takes people until you pause or close it.")
    if platform == "open":
        return
    if platform == "sona" and "$id" not in (endings.completed.url or ""):
        yield Check(
            "obstacle",
            "SONA could grant no credit",
            "Give “completed” SONA's address, ending in survey_code=$id.",
        )
    elif not (endings.completed.code or endings.completed.url):
        yield Check(
            "obstacle", "Nobody could be paid", "Under Recruiting, give “completed” its code or exit address."
        )
    breaks = [page for page in study.pages if page.kind == "break"]
    if not all(page.code or page.url for page in breaks):
        yield Check(
            "obstacle",
            "A sitting could not be paid",
            "Under Pages, give each break its code or exit address.",
        )
    if bare := [
        name
        for name, ending in endings
        if not (ending.code or ending.url) and (breaks or name != "missed_sitting")
    ]:
        advice = "People who reach them are asked to return their submission, or to write to you"
        yield Check("warning", "Some endings have no code", f"{advice}: {', '.join(bare)}.")
    code = endings.completed.code
    if same := [
        name
        for name, ending in endings
        if code and ending.code == code and name not in ("completed", "technical_failure")
    ]:
        yield Check("warning", f"Ending {same[0]} gives away the completion code")
    tries = [
        page.tries
        for page in study.pages
        if page.kind == "questionnaire"
        and any(item.check == "comprehension" for item in page.questionnaire.items)
    ]
    if platform == "prolific" and (study.end_after_attention_failures == 1 or 1 in tries):
        yield Check(
            "warning",
            "The checks are stricter than Prolific allows",
            "It asks for two tries at comprehension, and two failures of attention.",
        )


def _felt(study: Study, levels: Levels) -> dict[str, object]:
    settings = study.settings_for(levels)
    return settings.model_dump(exclude=MODEL_SETTINGS if settings.assistant == "scripted" else None)


def _conditions(study: Study) -> set[str]:
    sections = (section for page in study.pages if page.kind == "text" for section in page.sections)
    items = (item for each in study.questionnaires for item in each.items)
    return set().union(*(each.when for each in sections), *(each.when for each in items))


def _calls(study: Study) -> Check:
    def for_task(task: Task, settings: Settings) -> int:
        if settings.assistant != "llm":
            return 0
        live = task.open or (settings.plan_source == "live" and task in study.tasks)
        steps = USUAL_STEPS if task.open else len(task.fixed_plan.steps)
        samples = settings.uncertainty_samples * (settings.uncertainty == "samples")
        return live + steps * (samples + (1 if settings.mode in ("predefined", "plan_react") else 2))

    each = {
        name: mean(
            sum(for_task(task, study.settings_for(cell | within)) for task in study.all_tasks)
            for within in study.within
        )
        for name, cell in study.cells.items()
    }
    if not any(each.values()):
        return Check("note", "No model is called")
    total = sum(calls * (study.target_for(cell) or 0) for cell, calls in each.items())
    return Check(
        "note",
        f"About {mean(each.values()):,.0f} model calls per participant"
        + f", and {total:,.0f} in all" * bool(total),
        "One for each live plan, and one or two for each step, by the mode. Feedback, added steps, previews"
        " and drop-outs add more.",
    )
