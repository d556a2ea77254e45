"""The command that works out a sample size."""

import click

from app.usecases.results.sample_size import OPTIONS, SampleSizeJob


@click.command(params=list(OPTIONS), context_settings={"show_default": True})
def power(effect_size: float, alpha: float, power: float, groups: int) -> None:
    """Work out how many participants a one-way ANOVA over the cells needs."""
    click.echo(SampleSizeJob(effect_size, alpha, power, groups).answer())
