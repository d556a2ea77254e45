"""Reads one participant's log into what the tables need."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic_core import from_json
from sqlalchemy import Connection

from app.domain.participation import events as e
from app.domain.study.definition import Study
from app.domain.trial import fold as trials
from app.domain.values import Answers
from app.export.batch import Batch
from app.export.trial_record import TrialRecord
from app.storage.queries import decisions, log, plans
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.plans import PlanRow


@dataclass
class Record:
    batch: Batch
    row: ParticipantRow
    study: Study
    version: str

    @property
    def db(self) -> Connection:
        return self.batch.db

    @cached_property
    def entries(self) -> list[log.Entry]:
        return log.read(self.db, self.row.id)

    @cached_property
    def _page_events(self) -> list[dict[str, Any]]:
        """As plain JSON, since making models of them would take most of participants.csv's time."""
        return list(from_json(f"[{','.join(self.batch.page_events[self.row.id])}]"))

    @cached_property
    def _answered(self) -> list[dict[str, Any]]:
        return [each for each in self._page_events if each["type"] == "answered"]

    @cached_property
    def answers(self) -> Answers:
        """Page answers and scale scores. Of several tries at a page, the last stands."""
        last = {each["questionnaire"]: each["answers"] for each in self._answered}
        answers = {item: answer for page in last.values() for item, answer in page.items()}
        for questionnaire in self.study.with_scales:
            answers |= questionnaire.scale_scores(answers)
        return answers

    @cached_property
    def trials(self) -> list[TrialRecord]:
        """Practice included."""
        return self._replayed(self.entries)

    @cached_property
    def verdicts(self) -> list[TrialRecord]:
        """The scored trials, with no more than their plans, answers and scores."""
        entries = self.batch.milestones[self.row.id] if self.study.tasks else []
        known = self._replayed(
            [each for each in entries if each.type != "error_planted" or from_json(each.upcast)["plan"]]
        )
        return [each for each in known if each.started.position]

    def _replayed(self, entries: list[log.Entry]) -> list[TrialRecord]:
        records, sitting = list[TrialRecord](), 1
        for entry in entries:
            event = entry.event
            if isinstance(event, e.TrialStarted):
                task, settings = self.study.task[event.task], self.study.settings_for(event.levels)
                records.append(
                    TrialRecord(
                        event,
                        task,
                        settings,
                        trials.start(event),
                        entry.at,
                        self._rated,
                        sitting=sitting,
                        study=self.study,
                    )
                )
            elif isinstance(event, e.SittingEnded):
                sitting = event.sitting + 1
            elif records and records[-1].trial.stage != "done":
                records[-1].note(event, entry.at)
        return records

    @cached_property
    def plans(self) -> dict[str, PlanRow]:
        return {plan.digest: plan for plan in plans.used_by(self.db, self.row.id)}

    def _rated(self, digest: str) -> PlanRow | None:
        return self.plans.get(digest)

    @cached_property
    def decision(self) -> decisions.Decision | None:
        """A researcher's word, which outranks the study's rules."""
        made = self.batch.decisions.get(self.row.id)
        return made if made and made.included is not None else None

    @property
    def scored_trials(self) -> list[TrialRecord]:
        return [each for each in self.trials if each.started.position]

    @property
    def erased(self) -> bool:
        return self.row.status == "erased"

    @cached_property
    def enrolment(self) -> e.Enrolled | None:
        return e.Enrolled.model_validate(self._page_events[0]) if self._page_events else None

    @property
    def demographics(self) -> dict[str, str]:
        return self.batch.demographics.get(self.row.id, {})

    @property
    def paid(self) -> Decimal:
        return self.batch.paid[self.row.id]

    @cached_property
    def bonus(self) -> Decimal | None:
        """What they have earned so far. Being excluded from the analysis has no bearing on it."""
        if self.row.status not in ("completed", "technical_failure", "between_sittings", "missed_sitting"):
            return None
        good = sum(each.plan_quality == 5 for each in self.verdicts)
        correct = sum(getattr(each.trial.scores, self.study.accuracy, 0) for each in self.verdicts)
        solved = sum(each.get("outcome") == "correct" for each in self._page_events)
        return self.study.pay.bonus(self.row.cell, good, correct, solved)

    @property
    def failed_attention_checks(self) -> int:
        return sum(each["type"] == "attention_failed" for each in self._page_events)

    @property
    def failed_comprehension_tries(self) -> int:
        checks = self.study.comprehension_checks
        return sum(not checks.isdisjoint(each["failed"]) for each in self._answered)

    @cached_property
    def exclusion_reason(self) -> str | None:
        if self.decision:
            return None if self.decision.included else "researcher"
        rules = self.study.exclusions
        if self.row.status != "completed":
            return "not_completed"
        low = sum((each.plan_quality or 5) <= rules.low_quality for each in self.verdicts)
        for reason, count, most in (
            ("attention_checks", self.failed_attention_checks, rules.max_failed_attention_checks),
            ("low_quality_plans", low, rules.max_low_quality_plans),
        ):
            if most is not None and count > most:
                return reason
        return None
