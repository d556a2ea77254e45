"""The little of someone's log that paying them needs. It holds no rating, so none can outdate it."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Self

from app.domain.base import Value
from app.domain.measures.pay import Pay
from app.domain.measures.rating import Quality, plan_digest
from app.domain.measures.trial_record import TrialRecord
from app.domain.trial.features.planted_errors.state import declared_quality

_PENDING = Quality(None, "pending")


class SittingWork(Value):
    """What someone did in one sitting that a bonus is paid for."""

    # The qualities that tasks declare for their plans, and the digests of the plans that are for raters.
    declared: tuple[int, ...]
    to_rate: tuple[str | None, ...]
    right_outcomes: tuple[bool | None, ...]
    solved_questions: int

    @classmethod
    def of(cls, trials: Sequence[TrialRecord], solved_questions: int) -> Self:
        declared, to_rate = [], []
        for record in trials:
            plan = record.trial.rated_plan
            if plan is None or record.quality is None:
                continue
            if quality := declared_quality(record.task, record.trial, plan):
                declared.append(quality)
            else:
                # A plan that never reached the raters' queue has no digest there, and stays unrated.
                to_rate.append(plan_digest(record.task, plan) if record.rated_plan else None)
        return cls(
            declared=tuple(declared),
            to_rate=tuple(to_rate),
            right_outcomes=tuple(record.right_outcome for record in trials),
            solved_questions=solved_questions,
        )

    def rated(self, qualities: Mapping[str, Quality]) -> list[Quality]:
        return [qualities.get(digest, _PENDING) if digest else _PENDING for digest in self.to_rate]


class Earnings(Value):
    """The work of each sitting that earns a bonus. Attention checks are not counted while a sitting lasts."""

    sittings: tuple[SittingWork, ...] = ()
    attention_failures: int | None = None

    def amounts(self, pay: Pay, cell: str, qualities: Mapping[str, Quality]) -> list[Decimal]:
        """Each sitting's bonus, given the raters' word on each plan. The cell's amount is the first one's."""
        return [
            pay.bonus(
                cell if index == 0 else None,
                [*work.declared, *(quality.value for quality in work.rated(qualities))],
                work.right_outcomes,
                work.solved_questions,
            )
            for index, work in enumerate(self.sittings)
        ]

    def unrated_plans(self, pay: Pay, qualities: Mapping[str, Quality]) -> int:
        return sum(pay.plans_awaiting_rating(work.rated(qualities)) for work in self.sittings)
