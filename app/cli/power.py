"""The command that works out a sample size."""

import math
from typing import Any

import click

from app.analysis.power import sample_size
from app.domain.study.definition import ALPHA, MAX_COMBINATIONS


class _Range(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


SHARE = _Range(0, 1, min_open=True, max_open=True)


@click.command(context_settings={"show_default": True})
@click.option("--effect-size", "--f", type=_Range(0, 10, min_open=True), default=0.25, help="Cohen's f.")
@click.option("--alpha", type=SHARE, default=ALPHA, help="The significance level.")
@click.option("--power", "wanted", type=SHARE, default=0.8, help="The chance of finding the effect.")
@click.option("--groups", type=click.IntRange(2, MAX_COMBINATIONS), default=4, help="The number of cells.")
def power(effect_size: float, alpha: float, wanted: float, groups: int) -> None:
    """Work out how many participants a one-way ANOVA over the cells needs."""
    found = sample_size(effect_size, alpha, wanted, groups)
    click.echo(
        f"{found.total} participants: {found.per_cell} in each of {groups} cells, for a power of"
        f" {found.power:.3f}."
    )
