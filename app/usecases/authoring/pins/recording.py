"""Asks the model for the replies that the untouched paths lack, from the command line or as a job."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby

from app.assistant import pinned
from app.assistant.factory import missing_set_up
from app.assistant.llm.chat import Completion, Outage
from app.config import Config
from app.domain.base import Refused
from app.domain.settings import Settings
from app.domain.study.pins import Pin
from app.storage.queries import jobs, kept_replies
from app.usecases.audit import StudySentence
from app.usecases.authoring.pins.paths import Asker, Way, walk, ways
from app.usecases.authoring.pins.replies import UNDER_WAY, Replies, replies_of
from app.usecases.evaluation import headless
from app.usecases.installation import Installation, open_installation
from app.usecases.jobs.job import JobContext, JobResult, StudyJob
from app.usecases.jobs.runner import start_job
from app.usecases.participation.model_calls import ResearcherCaller
from app.usecases.participation.pinned_questions import Question, request_of
from app.usecases.participation.spending import check_budget

TASKS_AT_ONCE = 4
# How the outcome of a recording that ended well begins.
RECORDED = "Recorded"


@dataclass(frozen=True)
class Wanted:
    """What to record. By default, whatever is missing in any task."""

    task: str | None = None
    # Draw this question's reply again, or with `afresh` every reply.
    question: str | None = None
    afresh: bool = False


@dataclass(frozen=True)
class RecordingJob(StudyJob):
    wanted: Wanted

    kind = jobs.RECORDING
    under_way = UNDER_WAY
    not_started = "The recording could not be started."
    # It logs its calls, and a writer that is kept waiting keeps participants waiting too.
    low_priority = False

    @property
    def audit_sentence(self) -> str:
        return StudySentence.RECORDING_STARTED.value

    def run(self, context: JobContext) -> JobResult:
        with open_installation(Config()) as installation:
            return JobResult(
                record(replies_of(installation, self.slug), self.wanted, context.report_progress)
            )


def start_recording(installation: Installation, slug: str, who: str, wanted: Wanted) -> None:
    replies = replies_of(installation, slug)
    for way in _ways_to_record(replies, wanted):
        if missing := missing_set_up(way.page.settings, installation.config):
            raise Refused(missing)
    if wanted.task and wanted.question:
        replies.exchange(wanted.task, wanted.question)
    start_job(installation, RecordingJob(slug, wanted), who)


def record(replies: Replies, wanted: Wanted, report_progress: Callable[[int, int], None]) -> str:
    """Records, and gives a sentence on it. Each reply is stored as it comes, so a failure loses none."""
    all_ways = _ways_to_record(replies, wanted)
    recorder = _Recorder(replies, wanted)
    # The ways of one task share most of their questions, so they go one after another.
    by_task = [list(group) for _, group in groupby(all_ways, lambda way: way.page.task_id)]
    report_progress(0, len(by_task))
    with ThreadPoolExecutor(TASKS_AT_ONCE) as pool:
        for done, _ in enumerate(pool.map(recorder.follow, by_task), 1):
            report_progress(done, len(by_task))
    count = f"{len(recorder.new):,} new {'reply' if len(recorder.new) == 1 else 'replies'}"
    if recorder.failure:
        raise Refused(f"The recording stopped after {count}. Those are kept. {recorder.failure}")
    redrawn = recorder.new.get(wanted.question or "")
    if redrawn and redrawn.text == replies.known.get(redrawn.id, redrawn).text:
        return f"{RECORDED} {count}. The model gave the same reply again."
    return f"{RECORDED} {count}."


def _ways_to_record(replies: Replies, wanted: Wanted) -> list[Way]:
    if not replies.study.pins_answers:
        raise Refused(
            "Nobody gets pinned answers. Under Assistant, choose a language model, and tick"
            " “Give everyone the same replies”."
        )
    if wanted.task and wanted.task not in replies.study.task:
        raise Refused(f"The draft has no task “{wanted.task}”. It has: {', '.join(replies.study.task)}.")
    return ways(replies.study, wanted.task)


@dataclass
class _Recorder:
    replies: Replies
    wanted: Wanted
    new: dict[str, Pin] = field(default_factory=dict)
    # Why no more calls are made.
    failure: str = ""
    _storing: threading.Lock = field(default_factory=threading.Lock)

    def follow(self, task_ways: list[Way]) -> None:
        for way in task_ways:
            walk(self.replies.installation.worlds, way, self._reply_to)

    def _reply_to(self, asker: Asker, question: Question) -> Pin | None:
        if question.id in self.new:
            return self.new[question.id]
        known = self.replies.known.get(question.id)
        if known and not self.wanted.afresh and question.id != self.wanted.question:
            return known
        if self.failure:
            return None
        settings = asker.page.settings
        if known and settings.seed is not None:
            # With the same seed, the reply would be a copy.
            settings = settings.but(seed=secrets.randbits(30))
        try:
            return self._store(pinned.pin_of(question.id, asker.page.task_id, self._ask(asker, settings)))
        except (Outage, Refused) as failure:
            self.failure = str(failure)
            return None

    def _ask(self, asker: Asker, settings: Settings) -> Completion:
        """The model's reply. Short outages are waited out."""
        installation, study_id = self.replies.installation, self.replies.study_id
        with installation.db.read() as db:
            check_budget(db, study_id, self.replies.study)
        caller = ResearcherCaller(installation, study_id, asker.page.task_id, settings)
        request = request_of(asker, settings)
        for pause in headless.PAUSES:
            try:
                return caller(request)
            except Outage as outage:
                if outage.lasting or self.failure or missing_set_up(settings, installation.config):
                    raise
                time.sleep(max(pause, outage.retry_after))
        return caller(request)

    def _store(self, pin: Pin) -> Pin:
        """Two tasks can ask the same question at once, and then the first reply stands."""
        with self._storing:
            if pin.id not in self.new:
                with self.replies.installation.db.write("one row") as db:
                    kept_replies.record(db, self.replies.study_id, pin)
                self.new[pin.id] = pin
        return self.new[pin.id]
