"""Who is left out of the analysis, and why."""

from collections.abc import Iterable, Sequence
from operator import not_
from statistics import median
from typing import Literal, get_args

from pydantic import Field

from app.domain.base import Value

# In the order in which they are tried.
ExclusionReason = Literal["researcher", "not_completed", "attention_checks", "too_fast", "low_quality_plans"]


class Exclusions(Value):
    """A study's rules of exclusion. A limit that is empty excludes nobody."""

    max_failed_attention_checks: int | None = Field(
        None,
        ge=0,
        title="Failed attention checks allowed",
        description="Whoever fails more is excluded. Nobody, if empty",
    )
    max_low_quality_plans: int | None = Field(
        None,
        ge=0,
        title="Poor plans allowed",
        description="Whoever goes on with more plans of low quality is excluded. Nobody, if empty",
    )
    low_quality: int = Field(
        1,
        ge=1,
        le=4,
        title="Highest quality of a poor plan",
        description="From 1 to 4. Plans are rated from 1, which misses a requirement, to 5",
    )
    min_seconds_per_stimulus: float | None = Field(
        None,
        gt=0,
        le=3600,
        exclude_if=not_,
        title="Minimum seconds for a stimulus",
        description="Whoever is faster, by their median time, is excluded. Nobody, if empty",
    )

    @property
    def reasons(self) -> list[str]:
        """Those that an export can give. Only a study with a least time has people who are too fast."""
        return [
            one for one in get_args(ExclusionReason) if one != "too_fast" or self.min_seconds_per_stimulus
        ]

    def reason(
        self,
        status: str,
        failed_attention_checks: int,
        plan_qualities: Iterable[int | None],
        included_by_researcher: bool | None = None,
        stimulus_seconds: Sequence[float] = (),
    ) -> ExclusionReason | None:
        """Why someone is excluded, or None if they count. A researcher's decision outranks the rules."""
        if included_by_researcher is not None:
            return None if included_by_researcher else "researcher"
        if status != "completed":
            return "not_completed"
        if self.too_many_failed_checks(failed_attention_checks):
            return "attention_checks"
        if self.is_too_fast(stimulus_seconds):
            return "too_fast"
        if self.too_many_low_quality_plans(plan_qualities):
            return "low_quality_plans"
        return None

    def too_many_failed_checks(self, failed_attention_checks: int) -> bool:
        limit = self.max_failed_attention_checks
        return limit is not None and failed_attention_checks > limit

    def is_too_fast(self, stimulus_seconds: Sequence[float]) -> bool:
        """By the median, so that one long pause does not hide that someone clicked through the rest."""
        limit = self.min_seconds_per_stimulus
        if limit is None or not stimulus_seconds:
            return False
        return median(stimulus_seconds) < limit

    def too_many_low_quality_plans(self, plan_qualities: Iterable[int | None]) -> bool:
        """A plan that has no rating is not a low one."""
        limit = self.max_low_quality_plans
        low_plans = sum(1 for quality in plan_qualities if quality and quality <= self.low_quality)
        return limit is not None and low_plans > limit
