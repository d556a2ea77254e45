"""What a researcher should know before opening a study, as far as its definition tells."""

from collections.abc import Iterator
from statistics import mean

from app.domain.base import counted
from app.domain.measures import trust
from app.domain.participation.pages.trials import PracticePage
from app.domain.participation.recruiting import Endings
from app.domain.settings import Settings
from app.domain.study.brief_checks import brief_checks
from app.domain.study.check import Check, mended_in
from app.domain.study.definition import Study
from app.domain.study.design_checks import design_checks
from app.domain.study.message_checks import message_checks
from app.domain.study.pins import why_always_live
from app.domain.study.stimulus_checks import stimulus_checks
from app.domain.tasks.task import Task
from app.domain.trial.feature import StudyOutline
from app.domain.trial.features import FEATURES, active_features
from app.domain.values import Levels

PLACEHOLDER = "[placeholder"
# In an open task, which has no plan to count them in.
USUAL_STEPS = 3


def checks(study: Study) -> Iterator[Check]:
    yield from _wording(study)
    yield from mended_in("assistant", _scripted_assistant(study))
    yield from (Check(*finding, form="task-questions") for finding in trust.findings(study))
    yield from mended_in("factors", design_checks(study))
    yield from mended_in("task-questions", _tasks(study))
    yield from mended_in("bank", _questions(study))
    yield from mended_in("stimuli", stimulus_checks(study))
    yield from _attention_checks(study)
    yield from _oversight(study)
    yield from mended_in("oversight", brief_checks(study))
    yield from mended_in("setting:task_messages", message_checks(study))
    if not all(study.target_for(cell) for cell in study.cells):
        detail = "The study takes people until you pause or close it."
        yield Check("note", "The cells have no target", detail, form="cells")
    if study.recruiting.platform != "open":
        for check in (_payment, _endings, _prolific_rules):
            yield from mended_in("recruiting", check(study))
    yield from _model_calls(study)


def _wording(study: Study) -> Iterator[Check]:
    if PLACEHOLDER in study.consent.lower():
        yield Check(
            "warning", "The consent text still holds a placeholder", "Use your approved text.", form="consent"
        )
    else:
        yield Check("good", "The consent text holds no placeholder")
    adapted = [
        f"“{questionnaire.title}” ({questionnaire.id})"
        for questionnaire in study.all_questionnaires
        if questionnaire.wording == "adapted"
    ]
    if adapted:
        advice = f"To claim the published instrument, replace the wording of: {', '.join(adapted)}."
        yield Check("warning", "Some questionnaires have adapted wording", advice, form="questionnaires")
    else:
        yield Check("good", "No questionnaire has adapted wording")


def _scripted_assistant(study: Study) -> Iterator[Check]:
    is_scripted = any(settings.assistant_abilities.follows_script for settings in study.all_settings)
    if not (is_scripted and study.all_tasks):
        return
    yield Check(
        "warning",
        "The scripted assistant is in use",
        "Its output is no evidence about any model. It misses paraphrases, so do not collect real data"
        " with it where people can edit its plans or write to it. For an assistant that is the same for"
        " everyone, use a model with pinned answers.",
    )


def _attention_checks(study: Study) -> Iterator[Check]:
    has_any = any(item.attention_check for asked in study.all_questionnaires for item in asked.items)
    if has_any and study.exclusions.max_failed_attention_checks is None:
        yield Check(
            "warning",
            "Whoever fails an attention check stays in the analysis",
            "To leave them out, say how many failed checks are allowed, such as 0.",
            form="rules",
        )


def _tasks(study: Study) -> Iterator[Check]:
    all_have_plans = all(settings.mode_abilities.has_plan_of_actions for settings in study.all_settings)
    if study.pay.per_good_plan and not all_have_plans:
        yield Check(
            "warning",
            "Some people cannot earn the bonus for good plans",
            "A sequential or hierarchical trial has no plan to rate, and nor has a chat.",
            form="costs",
        )
    if study.has_unassisted_trials and study.all_tasks:
        yield from _without_assistant(study)
    for item in (*study.plan_questions.items, *study.execution_questions.items):
        if item.position and item.position > study.task_count:
            yield Check(
                "warning", f"Item {item.id} is never asked", f"There is no task at position {item.position}."
            )


def _without_assistant(study: Study) -> Iterator[Check]:
    if study.pay.per_good_plan:
        yield Check(
            "warning", "People without an assistant cannot earn the bonus for good plans", form="costs"
        )
    if any(item.attention_check for item in study.plan_questions.items):
        yield Check(
            "warning",
            "People without an assistant meet fewer attention checks",
            "They get no plan questions. Move the check to the execution questions.",
        )
    yield Check(
        "note",
        "Some people work without an assistant",
        "They get no plan, plan questions or planted errors. Preview their cell, and give your own texts and"
        " items about the assistant the condition that assistant is not none.",
        form="pages",
    )


def _questions(study: Study) -> Iterator[Check]:
    page = study.questions_page
    if page and not (study.questions and (page.compare or page.follow)):
        yield Check(
            "obstacle", "The page of questions would be empty", "Give it a bank, and something to do."
        )
    lacking = [question.id for question in study.questions if len(question.plans) < 2]
    if page and lacking:
        yield Check(
            "obstacle",
            f"Question {lacking[0]} has fewer than two plans",
            f"That is so for {counted(len(lacking), 'question')}. The command “planlab bank plans” has"
            " a model write them.",
        )
    if study.questions and not page:
        yield Check(
            "warning", "The question bank is never used", "Add a page of question tasks.", form="pages"
        )
    compares_plans = any(other.kind == "comparisons" for other in study.all_pages)
    if compares_plans and not any(task.rival_plans for task in study.tasks):
        yield Check(
            "obstacle", "The page of comparisons would be empty", "Give a task other plans.", form="tasks"
        )


def _oversight(study: Study) -> Iterator[Check]:
    all_settings = study.all_settings
    pays_for_results = bool(study.pay.per_good_plan or study.pay.per_correct_execution)
    for feature in FEATURES:
        if on_in := [settings for settings in all_settings if feature.is_on(settings)]:
            setting = next(iter(feature.settings.model_fields))
            for warning in feature.launch_warnings(StudyOutline(study.tasks, on_in, pays_for_results)):
                yield Check("warning", warning.title, warning.advice, form=f"setting:{setting}")


def _payment(study: Study) -> Iterator[Check]:
    completed = study.endings.completed
    if study.recruiting.platform == "sona" and "$id" not in (completed.url or ""):
        yield Check(
            "obstacle",
            "SONA could grant no credit",
            "Give the ending “Finished” SONA's address, ending in survey_code=$id.",
        )
    elif not (completed.code or completed.url):
        yield Check(
            "obstacle", "Nobody could be paid", "Give the ending “Finished” its code or exit address."
        )
    if not all(page.code or page.url for page in study.breaks):
        yield Check(
            "obstacle",
            "A sitting could not be paid",
            "Under Pages, give each break its code or exit address.",
            form="pages",
        )


def _endings(study: Study) -> Iterator[Check]:
    without_code = [name for name, ending in study.endings if not (ending.code or ending.url)]
    if not study.breaks:
        without_code = [name for name in without_code if name != "missed_sitting"]
    if without_code:
        advice = "People who reach them are asked to return their submission, or to write to you"
        yield Check(
            "warning",
            "Some endings have no code",
            f"{advice}: {', '.join(map(_ending_label, without_code))}.",
        )
    code = study.endings.completed.code
    for name, ending in study.endings:
        if code and ending.code == code and name not in ("completed", "technical_failure"):
            yield Check("warning", f"The ending {_ending_label(name)} gives away the completion code")
            break
    codes = paying_codes(study)
    if len(set(codes)) < len(codes):
        yield Check(
            "warning",
            "Two sittings have the same code",
            "The earlier one gives away the later one's.",
            form="pages",
        )


def _ending_label(name: str) -> str:
    return f"“{Endings.model_fields[name].title}”"


def paying_codes(study: Study) -> list[str]:
    """The code that each sitting ends with, where it has one."""
    endings = [*study.breaks, study.endings.completed]
    return [ending.code for ending in endings if ending.code]


def _prolific_rules(study: Study) -> Iterator[Check]:
    if study.recruiting.platform != "prolific":
        return
    recruiting = study.recruiting
    if recruiting.signed and not (recruiting.workspace_id or recruiting.study_ids):
        yield Check(
            "warning",
            "A signed link from anyone's study at Prolific lets people in",
            "Under Recruiting, give your workspace's id or your studies' ids.",
        )
    one_try_at_comprehension = any(
        page.tries == 1 and item.check == "comprehension"
        for page in study.all_pages
        if page.kind == "questionnaire"
        for item in page.questionnaire.items
    )
    if one_try_at_comprehension or study.end_after_attention_failures == 1:
        yield Check(
            "warning",
            "The checks are stricter than Prolific allows",
            "It asks for two tries at comprehension, and two failures of attention.",
            form="questionnaires",
        )


def _model_calls(study: Study) -> Iterator[Check]:
    """The calls that no pin can save. The checks of pinned answers tell of the rest."""
    per_person = {cell: _calls_per_person(study, levels) for cell, levels in study.cells.items()}
    if not any(per_person.values()):
        if not study.pins_answers:
            yield Check("note", "No model is called")
        return
    title = f"About {counted(round(mean(per_person.values())), 'model call')} per participant"
    if total := sum(calls * (study.target_for(cell) or 0) for cell, calls in per_person.items()):
        title += f", and {total:,.0f} in all"
    yield Check(
        "note",
        title,
        "One for each live plan, and one or two for each step, by the mode. Feedback, added steps, previews"
        " and drop-outs add more.",
    )


def _calls_per_person(study: Study, cell: Levels) -> float:
    all_settings = [study.settings_for(cell | within) for within in study.within]
    return mean(_calls_under(study, settings) for settings in all_settings)


def _calls_under(study: Study, settings: Settings) -> float:
    calls = 0.0
    for task in study.tasks:
        calls += _calls_for_task(study, task, settings) * study.task_count / len(study.tasks)
    for placed in study.outline:
        if isinstance(placed.page, PracticePage):
            repeats = len(study.block_levels) if placed.is_in_block else 1
            calls += _calls_for_task(study, placed.page.task, settings) * repeats
    return calls


def _calls_for_task(study: Study, task: Task, settings: Settings) -> int:
    if not settings.assistant_abilities.calls_model:
        return 0
    if settings.pins_answers and not why_always_live(task, settings):
        return 0
    steps = USUAL_STEPS if task.open else len(task.fixed_plan.steps)
    added = sum(feature.calls_per_step(settings) for feature in active_features(settings))
    calls = steps * (settings.mode_abilities.calls_per_step + added)
    calls += sum(feature.calls_per_task(settings) for feature in active_features(settings))
    if settings.mode_abilities.chats:
        # Its reply.
        return calls + 1
    writes_the_plan = task.open or (settings.plan_source == "live" and task in study.tasks)
    return calls + 1 if writes_the_plan else calls
