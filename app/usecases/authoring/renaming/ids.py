"""Carries the new id of a task or a stimulus."""

from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure
from app.usecases.authoring.page_data import pages_of_kind
from app.usecases.authoring.renaming.hypotheses import rewrite_hypotheses
from app.usecases.authoring.renaming.mentions import Rewrite, rewrite_study, rewritten
from app.usecases.authoring.renaming.names import Data, NewNames, changes_anything, in_values


def carry_task(study: Study, data: Data, names: NewNames) -> None:
    """Into rules, the tasks in which errors are planted, pins and hypotheses."""
    if not changes_anything(names):
        return
    # In an item that is asked with stimuli, a rule's `task` is the stimulus.
    of_stimuli = [page.get("questionnaire") for page in pages_of_kind(data, "stimuli")]
    rewrite_study(data, _of_task(study, names))
    for page, questionnaire in zip(pages_of_kind(data, "stimuli"), of_stimuli, strict=True):
        page["questionnaire"] = questionnaire
    of_levels = (settings for factor in data["factors"] for settings in factor["levels"].values())
    for settings in (data["settings"], *of_levels):
        if settings.get("error_trials"):
            settings["error_trials"] = _in_trials(settings["error_trials"], names)
    for pin in data.get("pins", []):
        pin["task"] = in_values(pin["task"], names)
    _into_subsets(study, data, "task", names)


def carry_stimulus(study: Study, data: Data, names: NewNames) -> None:
    """Into the pages that pick it, the rules of their items, and hypotheses."""
    if not changes_anything(names):
        return
    for page in pages_of_kind(data, "stimuli"):
        page["ids"] = in_values(page["ids"], names)
        page["questionnaire"] = rewritten(
            page.get("questionnaire"), lambda key: (key, names if key == "task" else {})
        )
    _into_subsets(study, data, "stimulus", names)


def _of_task(study: Study, names: NewNames) -> Rewrite:
    chosen = {settings.model_dump()["error_trials"] for settings in study.all_settings}
    values = {"task": names, "error_trials": {trials: _in_trials(trials, names) for trials in chosen}}
    return lambda key: (key, values.get(key, {}))


def _in_trials(trials: str, names: NewNames) -> str:
    return ", ".join(in_values(trials.split(", "), names))


def _into_subsets(study: Study, data: Data, column: str, names: NewNames) -> None:
    def rewrite(measure: Measure) -> tuple[str, NewNames]:
        return measure.column, names if measure.is_of_design and measure.column == column else {}

    rewrite_hypotheses(study, data, rewrite)
