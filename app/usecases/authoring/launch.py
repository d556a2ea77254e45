"""The review before opening: the launch checks, and how the draft differs from the last version."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.study import remedies
from app.domain.study.check import Check, mended_in
from app.domain.study.definition import Study
from app.domain.study.differences import Difference, differences
from app.domain.study.launch_checks import paying_codes
from app.domain.tasks.task import Task
from app.storage.queries import studies
from app.usecases.authoring.amending import amended
from app.usecases.authoring.approval_checks import approval_checks
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.pins.checks import pin_checks
from app.usecases.authoring.pins.coverage import needs_no_model
from app.usecases.authoring.pins.differences import pin_differences
from app.usecases.authoring.probes import Probe
from app.usecases.authoring.script_checks import script_faults
from app.usecases.authoring.studies import definition_checks, filled_in, freeze, is_version, obstacles
from app.usecases.authoring.task_checks import check_task
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.simulation.worlds import FaultyTask


class Review(NamedTuple):
    """What a researcher sees before opening a draft.

    `is_new` says that opening would make a new version. `refused` says that a model's endpoint turned a
    probe away, which a new probe may find mended.
    """

    digest: str
    versions: list[studies.VersionRow]
    changes: list[Difference]
    checks: list[Check]
    is_new: bool
    refused: bool
    all_pinned: bool
    # The draft has other hypotheses, or the like, than the last version.
    changes_analysis: bool

    def checks_at(self, *levels: str) -> list[Check]:
        """Those of these levels, in the levels' order."""
        return [check for level in levels for check in self.checks if check.level == level]

    @property
    def blocked(self) -> bool:
        return any(check.level == "obstacle" for check in self.checks)


def review(installation: Installation, slug: str, probes: Sequence[Probe] = ()) -> Review:
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        draft = filled_in(installation, studies.draft(db, study_id))
        frozen = freeze(installation, draft)
        versions = studies.released(db, study_id)
        last = installation.version(db, versions[-1].id) if versions else draft
        is_new = not versions or not is_version(installation, db, versions[-1], frozen)
        of_installation = [
            *obstacles(installation, db, study_id, draft),
            *_shared_code_checks(installation, db, study_id, draft),
        ]
        of_definition = definition_checks(installation, db, study_id, draft)
    of_probes = list(mended_in("assistant", (probe.check for probe in probes)))
    return Review(
        digest=frozen.digest,
        versions=versions,
        changes=_changes(last, draft),
        checks=[*of_installation, *of_probes, *_task_checks(installation, slug, draft), *of_definition],
        is_new=is_new,
        refused=any(check.level == "obstacle" for check in of_probes),
        all_pinned=needs_no_model(installation.worlds, draft),
        changes_analysis=amended(last, draft) != last,
    )


def has_unfrozen_analysis(installation: Installation, slug: str) -> bool:
    """Whether the draft has other hypotheses, or the like, than the version that a report goes by."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        last = installation.latest(db, study_id)
        return last is not None and amended(last, studies.draft(db, study_id)) != last


def version_of(installation: Installation, slug: str, number: int) -> Study:
    with installation.db.read() as db:
        for version in studies.released(db, find_study(db, slug).id):
            if version.number == number:
                return installation.version(db, version.id)
    raise NotFound(f"Study “{slug}” has no version {number}.")


def version_changes(installation: Installation, slug: str, number: int) -> list[Difference]:
    """How a version differs from the one before it. The first differs from none."""
    before = version_of(installation, slug, max(number - 1, 1))
    after = version_of(installation, slug, number)
    return _changes(before, after)


def restore_draft(installation: Installation, slug: str, who: str, number: int, seen: str) -> None:
    version = version_of(installation, slug, number)
    revise(installation, slug, who, f"Set the draft back to version {number}", lambda _: version, seen)


def _changes(before: Study, after: Study) -> list[Difference]:
    return [*differences(before.but(pins=()), after.but(pins=())), *pin_differences(before, after)]


def _task_checks(installation: Installation, slug: str, study: Study) -> Iterator[Check]:
    solvable = True
    for task in study.all_tasks:
        try:
            check_task(installation.worlds, task)
        except FaultyTask as fault:
            solvable = False
            yield Check(
                "obstacle",
                f"Task {task.id} cannot be solved",
                f"{_part_of_task(fault)}: {fault}",
                form=f"task:{task.id}",
            )
    if solvable and study.all_tasks:
        faults = script_faults(installation.worlds, study, study.all_tasks)
        for task, reason in faults:
            title = f"The scripted assistant cannot carry out the plan of task {task.id}"
            yield Check(
                "warning",
                title,
                f"{reason} Mend the plan or the script in the task's form.",
                form=f"task:{task.id}",
            )
        if not faults:
            yield Check("good", "Every task can be solved", "Each reference passes, and doing nothing fails.")
        yield from mended_in("interventions", remedies.checks(study, installation.worlds.writing))
        yield from mended_in("oversight", approval_checks(installation.worlds, study))
        yield from mended_in("pins", pin_checks(installation, slug, study))


def _part_of_task(fault: FaultyTask) -> str:
    name = str(fault.field[0])
    field = Task.model_fields.get(name)
    return field.title if field and field.title else name.replace("_", " ").capitalize()


def _shared_code_checks(
    installation: Installation, db: Connection, study_id: int, draft: Study
) -> Iterator[Check]:
    codes = set(paying_codes(draft))
    if not codes:
        return
    for row in studies.every(db):
        if row.id == study_id:
            continue
        other = installation.latest(db, row.id)
        if other and codes.intersection(paying_codes(other)):
            yield Check(
                "warning",
                f"Study {row.slug} has the same completion code",
                "Give each its own.",
                form="recruiting",
            )
