"""What the preset `plan-then-execute` costs from consent to ending, as bots play it."""

import sqlite3
from contextlib import closing

from benchmarks import scenarios
from benchmarks.model import slow_model
from tests.support.studies import changed, launch, preset

WARM_UP = 24
BOTS = 120
STORED_BOTS = 60
AT_ONCE = 8


def send_bots(host, slug, count, seed=0):
    many = ["--participants", str(count), "--concurrency", str(AT_ONCE)]
    host.run("simulate", slug, *many, "--url", host.url, "--seed", str(seed))


def ask(host, query):
    with closing(sqlite3.connect(host.folder / "data" / "planlab.sqlite3")) as db:
        return db.execute(query).fetchone()[0]


async def click(host):
    """The survey on both hosts, and then the preset on Planlab.

    A click is a POST that is saved: consent, a button, or the page's request for the assistant's turn.
    """
    figure = "click of a whole study (oTree: survey step), CPU ms"
    survey = await scenarios.survey(host)
    if host.name == "oTree":
        return survey | {figure: survey["survey step, CPU ms"]}

    def so_far():
        return host.cpu_seconds(), ask(host, "SELECT sum(revision) FROM participants")

    host.wait_for_port()
    async with scenarios.running(host):
        send_bots(host, "demo", WARM_UP, seed=1)
        cpu_before, clicks_before = so_far()
        send_bots(host, "demo", BOTS)
        cpu, clicks = so_far()
    return survey | {
        figure: 1000 * (cpu - cpu_before) / (clicks - clicks_before),
        "whole study, CPU seconds a person": (cpu - cpu_before) / BOTS,
        "whole study, clicks a person": (clicks - clicks_before) / BOTS,
    }


async def database(host):
    """How the file grows with a model behind the preset. Drop-outs' data is counted against the others."""

    def so_far():
        size = ask(host, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return size, ask(host, "SELECT count(*) FROM participants WHERE status = 'completed'")

    with slow_model(0) as model:
        settings = preset().settings.but(assistant="llm", model="loopback", base_url=model)
        with host.installation() as installation:
            launch(installation, changed(preset(), settings=settings.model_dump()), "with-model")
        async with scenarios.running(host):
            send_bots(host, "with-model", AT_ONCE, seed=1)
            size_before, completed_before = so_far()
            send_bots(host, "with-model", STORED_BOTS)
            size, completed = so_far()
    return {
        "database for each who completes, KB": (size - size_before) / (completed - completed_before) / 1000
    }
