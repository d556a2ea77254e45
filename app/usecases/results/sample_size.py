"""Working out how many participants a study needs, for `planlab power` and for the builder's page.

Both take the same options, and refuse a value in the same words. So the options are declared here, once.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import click

from app.domain.base import Refused
from app.domain.study.definition import ALPHA
from app.domain.study.factors import MAX_COMBINATIONS
from app.usecases.jobs.job import Job, JobContext, JobResult


class _NumberRange(click.FloatRange):
    """A range that also refuses `nan`, which no comparison would."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


PROBABILITY = _NumberRange(0, 1, min_open=True, max_open=True)
OPTIONS: list[click.Parameter] = [
    click.Option(
        ["--effect-size", "--f"], type=_NumberRange(0, 10, min_open=True), default=0.25, help="Cohen's f."
    ),
    click.Option(["--alpha"], type=PROBABILITY, default=ALPHA, help="The significance level."),
    click.Option(["--power"], type=PROBABILITY, default=0.8, help="The chance of finding the effect."),
    click.Option(
        ["--groups"], type=click.IntRange(2, MAX_COMBINATIONS), default=4, help="The number of cells."
    ),
]


@dataclass(frozen=True)
class SampleSizeJob(Job):
    """Finds the sample for a one-way ANOVA over the cells."""

    effect_size: float
    alpha: float
    power: float
    groups: int

    @classmethod
    def from_options(cls, options: Mapping[str, str]) -> Self:
        """Reads what was typed for each option, by the option's name without its dashes."""
        arguments = [f"--{name}={value}" for name, value in options.items()]
        try:
            parsed = click.Command("power", params=OPTIONS).make_context("power", arguments)
        except click.UsageError as error:
            raise Refused(error.format_message()) from None
        return cls(**parsed.params)

    def run(self, context: JobContext) -> JobResult:
        return JobResult(self.answer())

    def answer(self) -> str:
        from app.analysis.power import sample_size

        sample = sample_size(self.effect_size, self.alpha, self.power, self.groups)
        return (
            f"{sample.total} participants: {sample.per_cell} in each of {self.groups} cells,"
            f" for a power of {sample.power:.3f}."
        )
