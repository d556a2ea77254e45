"""Bonuses: who earns one, how much, and what is still owed."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from app.domain.base import Value
from app.domain.measures.rating import Quality, is_sound
from app.domain.values import OneLine

Amount = Annotated[Decimal, Field(ge=0, le=1000, decimal_places=2)]
# With these endings, the sitting in which they come is paid as well.
_PAID_ENDINGS = ("completed", "technical_failure")


class Pay(Value):
    """A study's rates of bonus. Base pay is the recruiter's business."""

    currency: OneLine = Field(
        "GBP", description="Only for display; the recruiter pays in your account's currency"
    )
    per_good_plan: Amount = Field(
        Decimal(0), title="Bonus for each good plan", description="One that is rated 5 of 5"
    )
    per_correct_execution: Amount = Field(
        Decimal(0), title="Bonus for each task done right", description="One whose outcome is right"
    )
    per_correct_answer: Amount = Field(
        Decimal(0),
        title="Bonus for each right answer",
        description="In question tasks, and for each right final answer or verdict on a stimulus",
    )
    per_cell: dict[str, Amount] = Field(
        default_factory=dict,
        title="Bonus for being in a condition",
        description="A fixed amount, for a condition that takes longer",
    )

    @property
    def offers_a_bonus(self) -> bool:
        rates = (self.per_good_plan, self.per_correct_execution, self.per_correct_answer)
        return any(rates) or any(self.per_cell.values())

    def bonus(
        self,
        cell: str | None,
        plan_qualities: Iterable[int | None],
        right_outcomes: Iterable[bool | None],
        solved_questions: int,
    ) -> Decimal:
        """What someone's work is worth, given each scored trial's plan quality and outcome.

        A plan without a rating and a trial without scores are None, and earn nothing.
        Without a `cell`, its amount is left out.
        """
        good_plans = sum(1 for quality in plan_qualities if is_sound(quality))
        correct_executions = sum(1 for is_right in right_outcomes if is_right)
        total = (
            good_plans * self.per_good_plan
            + correct_executions * self.per_correct_execution
            + solved_questions * self.per_correct_answer
            + (self.per_cell.get(cell, 0) if cell else 0)
        )
        return round(total, 2)

    def plans_awaiting_rating(self, qualities: Iterable[Quality | None]) -> int:
        """How many plans could still add to a bonus. None stands for a trial with no plan to rate."""
        if not self.per_good_plan:
            return 0
        return sum(1 for quality in qualities if quality and quality.value is None)


def earning_sittings(status: str, breaks_reached: int) -> int:
    """How many of someone's sittings earn a bonus, from the first on.

    A finished sitting always does, whatever comes after it. Exclusion from the analysis has no bearing on it.
    """
    if status == "erased":
        return 0
    return breaks_reached + 1 if status in _PAID_ENDINGS else breaks_reached


def still_owed(earned: Sequence[Decimal], paid: Mapping[int | None, Decimal]) -> list[Decimal]:
    """What is left to pay for each sitting. `paid` is by the sitting's number, or None if it had none.

    A rating that falls after a payment takes nothing back. But nobody is paid past their total, so whatever
    was paid beyond a sitting's worth counts towards the others, from the first on.
    """
    nothing = Decimal(0)
    short = [max(amount - paid.get(sitting, nothing), nothing) for sitting, amount in enumerate(earned, 1)]
    surplus = sum(paid.values(), nothing) - (sum(earned) - sum(short))
    owed = []
    for amount in short:
        covered = min(amount, surplus)
        surplus -= covered
        owed.append(amount - covered)
    return owed
