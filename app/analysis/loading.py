"""Puts the files of an export together as a study's data."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from app.analysis import derived, unusable, variables
from app.analysis.blocks import Blocks
from app.analysis.data import StudyData, cell_as_group
from app.analysis.judgements import Judgements
from app.analysis.reading import TRIALS
from app.analysis.reading.blocks import NoBlocks, no_rows, read_blocks
from app.analysis.reading.declared import read_attempts, with_declared
from app.analysis.reading.judgements import read_judgements
from app.analysis.reading.people_and_trials import read_people, read_trials, with_unassigned_excluded
from app.analysis.results import ALL
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.hypotheses.plan import Plan

# For the columns that participants.csv may lack.
_DEFAULTS = {"included": 1.0, "status": None, "exclusion_reason": None, "study_version": None, "bot": 0.0}


def read_data(folder: Path, versions: Mapping[int, Study], plans: Sequence[Plan] = ()) -> StudyData:
    """Read an export's tables, empty what is unusable, and derive what is absent."""
    studies = list(versions.values())
    newest = studies[-1]
    people_variables = with_declared(variables.of_people(studies), "participants", plans)
    trial_variables = with_declared(variables.of_trials(studies), "trials", plans)
    block_variables = with_declared(variables.of_blocks(studies), "blocks", plans)
    judgement_variables = with_declared(variables.of_judgements(studies), "judgements", plans)
    assigns_late = any(study.pages_before_assignment for study in studies)
    people = read_people(folder, newest, people_variables, assigns_late)
    trials = read_trials(folder, newest, trial_variables, people)
    people = people.assign(**{name: value for name, value in _DEFAULTS.items() if name not in people})
    people = with_unassigned_excluded(people)
    version = people["study_version"]
    why_no_blocks = None
    try:
        blocks, version_notices = read_blocks(folder, versions, block_variables, people)
    except NoBlocks as reason:
        blocks, version_notices, why_no_blocks = no_rows(versions), [], str(reason)
    judgements = read_judgements(folder, newest, judgement_variables, people)

    people, people_notices = unusable.without_enormous(people)
    trials, trial_notices = unusable.without_enormous(trials)
    blocks, block_notices = unusable.without_enormous(blocks)
    judgements, judgement_notices = unusable.without_enormous(judgements)
    trials, trial_variables, trust_notices = unusable.without_false_trust(
        trials, trial_variables, version, versions
    )
    people, contradicted_in_people = derived.derive(people, version, versions, derived.of_people)
    trials, contradicted_in_trials = derived.derive(trials, version, versions, derived.of_trials)
    blocks, contradicted_in_blocks = derived.derive(blocks, version, versions, derived.of_blocks)
    judgements, contradicted_in_judgements = derived.derive(
        judgements, version, versions, derived.of_judgements
    )
    people, trials, blocks, judgements = (
        _with_cells_as_groups(frame, newest) for frame in (people, trials, blocks, judgements)
    )
    finished = judgements[judgements["finished"] != 0] if "finished" in judgements else judgements
    taken = {"task", *people_variables, *block_variables}
    if any(study.tasks for study in studies):
        taken.update(trial_variables)

    data = StudyData(
        versions,
        people,
        trials,
        Blocks(versions, blocks, block_variables, names_taken={*people_variables, *trial_variables}),
        Judgements(versions, finished, judgement_variables, taken, len(judgements)),
        people_variables,
        trial_variables,
        contradicted=contradicted_in_people
        | contradicted_in_trials
        | contradicted_in_blocks
        | contradicted_in_judgements,
        unusable_notices=[
            *trust_notices,
            *people_notices,
            *trial_notices,
            *block_notices,
            *judgement_notices,
            *version_notices,
        ],
        why_no_blocks=why_no_blocks,
        attempts=read_attempts(folder, newest, plans, people),
    )
    if data.lacking_trials and not len(trials):
        raise Refused(
            f"{folder / TRIALS} has no rows below its header, though people completed the study's tasks."
            " Export again. If the data is of a study without tasks, name that with --study."
        )
    return data


def _with_cells_as_groups(frame: pd.DataFrame, study: Study) -> pd.DataFrame:
    if "condition" not in frame:
        return frame
    cells = frame["condition"]
    return frame.assign(condition=cells.mask(cells == ALL, cell_as_group(study, ALL)))
