"""Runs the scenarios on oTree and on Planlab by turns, and prints the medians. `make bench` starts it."""

import asyncio
import os
import platform
import resource
import tempfile
from collections import defaultdict
from itertools import starmap
from pathlib import Path
from statistics import median

import click

from benchmarks import admin_work, scenarios, whole_study
from benchmarks.hosts import OTree, Planlab
from benchmarks.model import slow_model

MODEL_SECONDS = 5
MOST_SECONDS = 1200
BOTH = (whole_study.click, scenarios.waits, scenarios.export)
PLANLAB_ALONE = (
    whole_study.database,
    scenarios.trial,
    scenarios.past_the_cap,
    scenarios.page_weight,
    scenarios.full_export,
    admin_work.beside_clicks,
    admin_work.pay_cpu,
    admin_work.export_cpu,
)
SCENARIOS = {scenario.__name__: scenario for scenario in BOTH + PLANLAB_ALONE}


def prepare():
    """Raises the limit on open files, since each simulated browser holds a socket, and names the machine."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 16_384), most))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}", flush=True)


def measure(name, kind, model):
    """Runs one scenario on a fresh host of this kind."""
    with tempfile.TemporaryDirectory() as folder:
        host = kind(Path(folder), model if name in ("waits", "past_the_cap") else None)
        return asyncio.run(asyncio.wait_for(SCENARIOS[name](host), MOST_SECONDS))


def summary(host, values):
    return f"{host} {median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SCENARIOS)))
@click.option("--rounds", default=3, type=click.IntRange(1, 20))
@click.option("--planlab-only", is_flag=True)
def main(names, rounds, planlab_only):
    prepare()
    with slow_model(MODEL_SECONDS) as model:
        for name in names or SCENARIOS:
            kinds = [OTree, Planlab] if SCENARIOS[name] in BOTH and not planlab_only else [Planlab]
            figures = defaultdict(lambda: defaultdict(list))
            for kind in kinds * rounds:
                for figure, value in measure(name, kind, model).items():
                    figures[figure][kind.name].append(value)
            for figure, by_host in figures.items():
                print(f"{figure:52}", "   ".join(starmap(summary, by_host.items())), flush=True)


if __name__ == "__main__":
    main()
