"""Keeps 1,000 simulated people at work for ten minutes, with human pauses. `make soak` starts it."""

import asyncio
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import quantiles

import aiohttp
import click

from benchmarks import studies
from benchmarks.browsers import Browser
from benchmarks.compare import MODEL_SECONDS, prepare
from benchmarks.hosts import Planlab
from benchmarks.model import slow_model
from benchmarks.scenarios import running
from tests.support.studies import launch

PAUSES = (5, 25)
ARRIVAL_SECONDS = 60
CLICKS = ("continue", "answer", "proceed", "next_step", "skip", "accept_plan")


async def soak(host, people, minutes):
    async def person(rng):
        """One place in the crowd. Whoever finishes is followed by a newcomer."""
        browser = Browser(http)
        await asyncio.sleep(rng.uniform(0, ARRIVAL_SECONDS))
        while time.monotonic() < end:
            do = next((button for button in CLICKS if f'value="{button}"' in browser.page), None)
            try:
                if not do:
                    await browser.consent("tasks")
                elif do == "continue":
                    await asyncio.sleep(2)
                    await browser.click(do)
                    counts["turns asked for"] += 1
                else:
                    await asyncio.sleep(rng.uniform(*PAUSES))
                    if do == "accept_plan" and rng.random() < 0.7:
                        seconds.append(await browser.click("edit:2", **{"typed.text": str(rng.random())}))
                    else:
                        seconds.append(await browser.click(do))
            except (aiohttp.ClientError, TimeoutError, AssertionError) as error:
                counts[f"errors ({type(error).__name__})"] += 1
                browser.page = ""
                await asyncio.sleep(1)

    seconds, counts, end = [], Counter(), time.monotonic() + 60 * minutes
    async with running(host) as http:
        before = host.cpu_seconds()
        with host.watching_memory(60) as memory:
            await asyncio.gather(*(person(Random(number)) for number in range(people)))
        cpu = host.cpu_seconds() - before
    percentiles = quantiles(seconds, n=100)
    errors = sum(count for name, count in counts.items() if name.startswith("errors"))
    print(f"{len(seconds):,} clicks, {dict(counts)}, {errors} errors, {cpu:.0f} CPU seconds")
    print(*(f"p{at} {1000 * percentiles[at - 1]:.0f} ms" for at in (50, 95, 99)), sep=", ")
    print("MiB by minute:", *(f"{size:.0f}" for size in memory))
    print(host.run("verify", "tasks"), end="")
    return errors


@click.command()
@click.option("--people", default=1000, type=click.IntRange(1, 5000))
@click.option("--minutes", default=10, type=click.IntRange(1, 120))
def main(people, minutes):
    prepare()
    with slow_model(MODEL_SECONDS) as model, tempfile.TemporaryDirectory() as folder:
        host = Planlab(Path(folder))
        with host.installation() as installation:
            launch(installation, studies.six_tasks(model), "tasks")
        raise SystemExit(bool(asyncio.run(soak(host, people, minutes))))


if __name__ == "__main__":
    main()
