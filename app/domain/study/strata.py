"""When people are assigned to their cell, and by which of their answers that is balanced."""

import json
from bisect import bisect_right
from typing import Annotated

from pydantic import BeforeValidator, Field

from app.domain.base import Value
from app.domain.values import Answers, ColumnName, Slug

_OneOrSeveral = BeforeValidator(
    lambda given: [given] if isinstance(given, str | int | float | dict) else given
)


class Stratifier(Value):
    """An item whose answers sort people into strata."""

    item: ColumnName
    cut_at: Annotated[tuple[float, ...], _OneOrSeveral] = Field(
        (), description="For a number: where each further stratum begins, such as 30 and 50"
    )

    def stratum(self, answers: Answers) -> object:
        """The answer, or how many cuts it has reached. Those who gave none are a stratum too."""
        answer = answers.get(self.item)
        if self.cut_at and isinstance(answer, int | float | str):
            return bisect_right(sorted(self.cut_at), float(answer))
        return answer


_ByItsItem = BeforeValidator(lambda given: {"item": given} if isinstance(given, str) else given)


class Assignment(Value):
    """With neither field, people are assigned as they consent."""

    after: Slug | None = Field(
        None,
        title="Assign after",
        description="The questionnaire after which people get their cell, such as the one that screens them",
    )
    stratify_by: Annotated[tuple[Annotated[Stratifier, _ByItsItem], ...], _OneOrSeveral] = Field(
        (), description="The cells are balanced among people who gave the same answers to these"
    )

    def stratum(self, answers: Answers) -> str:
        if not self.stratify_by:
            return ""
        return json.dumps([by.stratum(answers) for by in self.stratify_by], ensure_ascii=False)
