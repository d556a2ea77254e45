"""Evaluating a study's tasks and models from the admin pages. The work is a command's, outside the server."""

import shutil
import threading
from collections.abc import Sequence
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.trial.modes import MODES
from app.storage.queries import audit_log, jobs, studies
from app.usecases.authoring.documents import to_yaml
from app.usecases.commands import run_command
from app.usecases.installation import Installation, find_study
from app.usecases.results.reports import zipped

MOST_REPEATS = 20


class Wanted(NamedTuple):
    tasks: Sequence[str]
    modes: Sequence[str]
    repeats: int
    known_good: bool
    afresh: bool


def start_evaluation(installation: Installation, slug: str, who: str, wanted: Wanted) -> None:
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        draft = studies.draft(db, study_id)
        for field, chosen, known in (("tasks", wanted.tasks, draft.task), ("modes", wanted.modes, MODES)):
            if not chosen or not set(chosen) <= set(known):
                raise Refused.at(field, "Choose at least one of these.")
        if not 1 <= wanted.repeats <= MOST_REPEATS:
            raise Refused.at("repeats", f"Give a number from 1 to {MOST_REPEATS}.")
        if (last := jobs.latest(db, study_id, jobs.EVALUATION)) and not last.outcome:
            raise Refused("An evaluation of this study is under way.")
        jobs.forget(db, study_id, jobs.EVALUATION)
        total = len(wanted.tasks) * len(wanted.modes) * wanted.repeats
        job_id = jobs.start(db, study_id, jobs.EVALUATION, total, installation.name)
        audit_log.note(db, who, slug, "Started an evaluation without participants")
    threading.Thread(
        target=_follow, args=(installation, slug, job_id, to_yaml(draft), wanted), daemon=True
    ).start()


def _follow(installation: Installation, slug: str, job_id: int, study: str, wanted: Wanted) -> None:
    def count(line: str) -> None:
        if line.startswith("Done "):
            with installation.db.write("own page") as db:
                jobs.update(db, job_id, done=int(line.split()[1]), total=int(line.split()[3]))

    folder = installation.config.planlab_data_dir / "evaluations" / slug
    arguments = [
        f"--out={folder}",
        f"--study={folder / 'study.yaml'}",
        f"--tasks={','.join(wanted.tasks)}",
        f"--modes={','.join(wanted.modes)}",
        f"--runs={wanted.repeats}",
        *["--known-good-plans"] * wanted.known_good,
    ]
    outcome, archive = "It could not be started.", None
    try:
        if wanted.afresh and folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "study.yaml").write_text(study, encoding="utf-8")
        run_command(installation, ["evaluate", *arguments], count)
        outcome, archive = "Done.", zipped(folder)
    except Refused as refusal:
        outcome = str(refusal)
    finally:
        with installation.db.write() as db:
            jobs.update(db, job_id, outcome=outcome, result=archive)
