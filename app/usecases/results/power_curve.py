"""Simulating the power of a hypothesis, for `planlab power-curve` and for the builder's page."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.analysis.power_simulation.order import Order, read_order
from app.analysis.power_simulation.shape import Shape
from app.domain.base import Refused
from app.domain.faults import FaultAt
from app.domain.study.definition import Study
from app.export.measures import plans_of
from app.storage.queries import jobs
from app.storage.queries.studies import read_stored
from app.usecases.installation import Installation
from app.usecases.jobs import runner
from app.usecases.jobs.archives import hand_over_report
from app.usecases.jobs.files import watched_progress
from app.usecases.jobs.job import JobContext, JobResult, StudyJob

if TYPE_CHECKING:
    from app.analysis.power_simulation.summary import Summary


def shape_for(study: Study, hypothesis: str | None) -> Shape:
    """The rows that the study gives the hypothesis with this id, or else its first."""
    try:
        plans = plans_of(study)
    except FaultAt as fault:
        raise Refused(f"The study cannot test {fault}.") from None
    if not plans:
        raise Refused("The study declares no hypothesis, so there is no test to simulate.")
    for plan in plans:
        if not hypothesis or plan.id.casefold() == hypothesis.casefold():
            return Shape(study, plan)
    raise Refused(f"The study has no such hypothesis. Choose from {', '.join(plan.id for plan in plans)}.")


def simulate_power(
    shape: Shape, order: Order, out: Path | None, progress: Callable[[int, int], None]
) -> "Summary":
    """Runs the simulation, and writes its files if there is a folder for them. This loads pandas."""
    from app.analysis.power_simulation.curve import Simulation
    from app.analysis.power_simulation.files import write_files
    from app.analysis.power_simulation.summary import summary_of

    simulation = Simulation(shape, order, progress)
    if out:
        # A folder that cannot be made is refused before the wait.
        out.mkdir(parents=True, exist_ok=True)
    summary = summary_of(shape, order, simulation.curve())
    if out:
        write_files(summary, out)
    return summary


@dataclass(frozen=True)
class PowerJob(StudyJob):
    """Simulates a hypothesis of the draft as it was when the job was asked for."""

    # The draft, as JSON.
    draft: str
    hypothesis: str
    order: Order

    kind = jobs.POWER
    # Each takes a core and a few hundred megabytes.
    at_once = 1

    @property
    def subject(self) -> str:
        return self.hypothesis

    def replaces(self, earlier: list[jobs.JobRow], who: str) -> list[jobs.JobRow]:
        """A simulation that is under way is stopped, since it can always be run again."""
        return earlier

    def run(self, context: JobContext) -> JobResult:
        from app.analysis.power_simulation.files import PAGE

        shape = shape_for(read_stored(self.draft), self.hypothesis)
        with tempfile.TemporaryDirectory() as temporary:
            simulate_power(shape, self.order, Path(temporary), watched_progress(context))
            return hand_over_report(context, Path(temporary), PAGE)


def start_power(
    installation: Installation, slug: str, who: str, shape: Shape, typed: Mapping[str, str]
) -> None:
    """Starts the simulation in the background, or refuses what was typed."""
    job = PowerJob(slug, shape.study.model_dump_json(), shape.plan.id, read_order(shape, typed))
    runner.start_job(installation, job, who)


def stop_power(installation: Installation, slug: str) -> None:
    job = runner.last_job(installation, slug, PowerJob.kind)
    if job and not job.outcome:
        runner.delete_job(installation, job.id, "It was stopped.")
