"""Evaluating a study's tasks and models as a job of the admin pages."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from app.config import Config
from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.trial.modes import ALL_MODES
from app.export.tables import runs
from app.storage.queries import jobs
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.study_files import load_study
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.evaluation.assistants import Evaluation, evaluate
from app.usecases.evaluation.choices import base_settings, choose_assistants, choose_modes, choose_tasks
from app.usecases.installation import Installation
from app.usecases.jobs.archives import hand_over_report
from app.usecases.jobs.job import JobContext, JobResult, StudyJob
from app.usecases.jobs.runner import start_job
from app.usecases.simulation.worlds import Worlds

MAX_REPEATS = 20
RUNS_AT_ONCE = 4


class Wanted(NamedTuple):
    """What the researcher chose on the page. `afresh` discards the runs that earlier evaluations made."""

    tasks: Sequence[str]
    modes: Sequence[str]
    repeats: int
    known_good: bool
    afresh: bool


@dataclass(frozen=True)
class EvaluationJob(StudyJob):
    """Evaluates a draft in the study's own folder, where a later evaluation finds the runs already made."""

    draft_yaml: str
    wanted: Wanted

    kind = jobs.EVALUATION
    under_way = "An evaluation of this study is under way."
    keeps_last_result = True

    @property
    def total(self) -> int:
        return len(self.wanted.tasks) * len(self.wanted.modes) * self.wanted.repeats

    @property
    def subject(self) -> str:
        return json.dumps(self.wanted._asdict())

    @property
    def audit_sentence(self) -> str:
        return StudySentence.EVALUATION_STARTED.value

    def run(self, context: JobContext) -> JobResult:
        from app.usecases.results import analysis

        config = Config()
        folder = config.evaluation_folder(self.slug)
        study_file = self._prepare(folder)
        worlds = Worlds(config.planlab_services)
        study = load_study(str(study_file), worlds)
        assistants = choose_assistants(config, base_settings(study), models=[], overrides={})
        evaluate(
            Evaluation(
                config, assistants, self.wanted.repeats, RUNS_AT_ONCE, folder, context.report_progress
            ),
            worlds,
            choose_tasks(worlds, study, self.wanted.tasks),
            choose_modes(self.wanted.modes),
            self.wanted.known_good,
        )
        analysis.report_on_runs(folder / runs.FILE)
        return hand_over_report(context, folder)

    def _prepare(self, folder: Path) -> Path:
        """Makes the folder, and gives the study file in it."""
        if self.wanted.afresh and folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
        study_file = folder / "study.yaml"
        study_file.write_text(self.draft_yaml, encoding="utf-8")
        return study_file


def start_evaluation(installation: Installation, slug: str, who: str, wanted: Wanted) -> None:
    draft = draft_of(installation, slug)
    _check(wanted, draft)
    start_job(installation, EvaluationJob(slug, to_yaml(draft), wanted), who)


def wanted_by(job: jobs.JobRow | None) -> Wanted | None:
    """What was chosen for an evaluation. An earlier release did not note it."""
    return Wanted(**json.loads(job.subject)) if job and job.subject else None


def _check(wanted: Wanted, draft: Study) -> None:
    for field, chosen, known in (("tasks", wanted.tasks, draft.task), ("modes", wanted.modes, ALL_MODES)):
        if not chosen or not set(chosen) <= set(known):
            raise Refused.at(field, "Choose at least one of these.")
    if not 1 <= wanted.repeats <= MAX_REPEATS:
        raise Refused.at("repeats", f"Give a number from 1 to {MAX_REPEATS}.")
