"""What a study may cost: bonuses for participants, and caps on the model."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field, PositiveInt

from app.domain.base import Value
from app.domain.values import Line

Amount = Annotated[Decimal, Field(ge=0, le=1000, decimal_places=2)]


class Pay(Value):
    currency: Line = Field(
        "GBP", description="Only for display; the recruiter pays in your account's currency"
    )
    per_good_plan: Amount = Field(Decimal(0), description="For each plan of quality 5")
    per_correct_execution: Amount = Decimal(0)
    per_correct_answer: Amount = Field(Decimal(0), description="In question tasks")
    per_cell: dict[str, Amount] = Field(default_factory=dict)

    def bonus(self, cell: str, good_plans: int, correct_executions: int, correct_answers: int = 0) -> Decimal:
        earned = good_plans * self.per_good_plan + correct_executions * self.per_correct_execution
        return round(earned + correct_answers * self.per_correct_answer + self.per_cell.get(cell, 0), 2)


class Spending(Value):
    concurrent_calls: PositiveInt | None = Field(None, description="Past this, people wait their turn")
    tokens_per_participant: PositiveInt | None = Field(
        None, description="Past this, their study ends as a technical failure"
    )
    tokens_per_study: PositiveInt | None = Field(
        None, description="At this, the study pauses, and those inside can finish"
    )
