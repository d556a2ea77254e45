"""The notices at the top of a report: what a reader must know before any number."""

from collections.abc import Iterator
from pathlib import Path

from app.analysis.data import StudyData
from app.analysis.reading import BLOCKS, JUDGEMENTS, PEOPLE, TRIALS, manifest
from app.analysis.report.phrases import listed
from app.domain.base import counted
from app.domain.trial.assistants import ABILITIES, SCRIPTED


def simulated(data: StudyData, assumed: bool) -> dict[str, str]:
    """A notice for each way in which the data is not of people and models, by its short mark."""
    notices = {}
    if bots := data.people["bot"].sum():
        notices["Bot data"] = (
            f"Bot data: bots are {bots:,.0f} of {counted(len(data.people), 'participant')}. Nothing here is"
            " evidence about people."
        )
    if notice := _scripted_assistant(data, assumed):
        notices["Scripted assistant"] = notice
    return notices


def _scripted_assistant(data: StudyData, assumed: bool) -> str | None:
    """The notice that a script ran trials, as the trials tell or else as the study does."""
    if data.has("assistant"):
        scripted = data.trials["assistant"].isin(SCRIPTED).sum()
        if not scripted:
            return None
        return (
            f"Scripted assistant: it ran {scripted:,} of {counted(len(data.trials), 'trial')}. They are"
            " no evidence about any language model."
        )
    if assumed or not len(data.trials):
        return None
    if any(settings.assistant_abilities.follows_script for settings in data.study.all_settings):
        return (
            "Scripted assistant: the study file sets it. Its trials are no evidence about any language model."
        )
    return None


def cautions(data: StudyData, folder: Path, assumed: bool) -> Iterator[str]:
    """A notice for each way in which the data may be incomplete, mixed or edited."""
    if assumed:
        yield (
            "The data has no study.yaml, so the factors and scales are taken to be those of the preset"
            " plan-then-execute."
        )
    if pending := data.included.pending_ratings:
        yield (
            f"Provisional: plan ratings are pending for {counted(pending, 'trial')}. Only plans that were"
            " changed, or that a model wrote, await ratings. So leaving them out biases every result that"
            " rests on plan quality."
        )
    versions = sorted(data.included.people["study_version"].dropna().unique())
    if len(versions) > 1:
        numbers = listed(f"{version:.0f}" for version in versions)
        yield f"Versions {numbers} of the study are pooled. The methods describe the newest."
    if data.contradicted:
        columns = listed(f"{name} in {counted(count, 'row')}" for name, count in data.contradicted.items())
        yield (
            f"The raw answers give other values than the files do for {columns}. The files' values are used;"
            " delete a column to have it worked out again."
        )
    yield from data.unusable_notices
    yield from _oddities(data, assumed)
    rows_read = {PEOPLE: len(data.people), TRIALS: len(data.trials), JUDGEMENTS: data.judgements.rows_read}
    yield from manifest.differences(folder, rows_read)


def _oddities(data: StudyData, assumed: bool) -> Iterator[str]:
    """What a slip in editing the tables leaves behind, though it could also be meant."""
    if not len(data.people):
        yield f"{PEOPLE} has no rows below its header."
    if lacking := data.lacking_trials:
        yield f"{TRIALS} has no row for {counted(len(lacking), 'included participant')}: {listed(lacking)}."
    if lacking := data.lacking_blocks:
        yield f"{BLOCKS} lacks a block of {counted(len(lacking), 'included participant')}: {listed(lacking)}."
    if lacking := data.lacking_judgements:
        people = counted(len(lacking), "included participant")
        yield f"{JUDGEMENTS} has no row for {people}: {listed(lacking)}."
    known_stimuli = {name for study in data.versions.values() for name in study.stimulus}
    if unknown_stimuli := sorted(set(data.judgements.rows["stimulus"]) - known_stimuli):
        names = listed(f"“{name}”" for name in unknown_stimuli)
        yield f"{JUDGEMENTS} names stimuli that the study does not have: {names}. They count all the same."
    known_tasks = {task.id for study in data.versions.values() for task in study.tasks}
    unknown_tasks = [task for task in data.tasks if task not in known_tasks]
    if unknown_tasks and not assumed:
        names = listed(f"“{task}”" for task in unknown_tasks)
        yield f"{TRIALS} names tasks that the study does not have: {names}. Each counts as a task of its own."
    if data.has("assistant"):
        unknown_assistants = sorted(set(data.trials["assistant"].dropna()) - ABILITIES.keys())
        if unknown_assistants:
            names = listed(f"“{name}”" for name in unknown_assistants)
            yield f"{TRIALS} gives the assistant as {names}, which is neither {' nor '.join(ABILITIES)}."
