"""The caps on what a study may spend on its model."""

from pydantic import Field, PositiveInt

from app.domain.base import Value


class Spending(Value):
    concurrent_calls: PositiveInt | None = Field(
        None, title="Maximum requests at once", description="Past this, people wait their turn"
    )
    tokens_per_participant: PositiveInt | None = Field(
        None,
        title="Maximum tokens for one participant",
        description="Past this, their study ends as a technical failure",
    )
    tokens_per_study: PositiveInt | None = Field(
        None,
        title="Maximum tokens for the whole study",
        description="At this, the study pauses, and those inside can finish",
    )
