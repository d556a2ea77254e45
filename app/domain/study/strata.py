"""When people are assigned to their cell, and by which of their answers that is balanced."""

import json
from bisect import bisect_right
from typing import Annotated

from pydantic import Field

from app.domain.base import Value
from app.domain.values import Answers, ColumnName, Shorthand, Slug


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str | int | float | dict) else given


class Stratifier(Value):
    """An item whose answers sort people into strata."""

    item: ColumnName = Field(description="The id of an item that is answered before people get their cell")
    cut_at: Annotated[tuple[float, ...], Shorthand(_as_list, json_schema_input_type=float)] = Field(
        (), description="For a number: where each further stratum begins, such as 30 and 50"
    )

    def stratum(self, answers: Answers) -> object:
        """The answer, or how many cuts it has reached. Those who gave none are a stratum too."""
        answer = answers.get(self.item)
        if self.cut_at and isinstance(answer, int | float | str):
            return bisect_right(sorted(self.cut_at), float(answer))
        return answer


_ByItsItem = Shorthand(
    lambda given: {"item": given} if isinstance(given, str) else given, json_schema_input_type=str
)
_Stratifier = Annotated[Stratifier, _ByItsItem]


class Assignment(Value):
    """With neither field, people are assigned as they consent."""

    after: Slug | None = Field(
        None,
        title="Assign after",
        description="The questionnaire after which people get their cell, such as the one that screens them",
    )
    stratify_by: Annotated[
        tuple[_Stratifier, ...], Shorthand(_as_list, json_schema_input_type=_Stratifier)
    ] = Field((), description="The cells are balanced among people who gave the same answers to these")

    def stratum(self, answers: Answers) -> str:
        if not self.stratify_by:
            return ""
        return json.dumps([by.stratum(answers) for by in self.stratify_by], ensure_ascii=False)
