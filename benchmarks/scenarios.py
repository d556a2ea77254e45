"""What `make bench` measures. Each scenario gets a fresh host, and gives its figures by name."""

import asyncio
import re
import time
from contextlib import asynccontextmanager
from statistics import quantiles

from app.web import create_app
from benchmarks import studies
from benchmarks.browsers import Browser, session
from tests.support.person import Person
from tests.support.studies import launch, preset, short_study

PEOPLE, WAITS, PAST_THE_CAP, EDITORS, EXPORTED = 200, 400, 600, 60, 10_000
OTHERS_STEPS_PER_SECOND = 10


@asynccontextmanager
async def running(host):
    with host:
        async with session(host.url) as http:
            yield http
        if host.errors:
            print(f"{host.name} logged {len(host.errors)} errors, the first: {host.errors[0]}", flush=True)
            assert host.name != "Planlab"


async def cpu_per_step(host, browsers, steps, *do, **fields):
    """Everyone clicks at once, with no pauses. Gives milliseconds."""

    async def click(browser):
        for number in range(steps):
            await browser.step(*do, **{name: f"{value} {number}" for name, value in fields.items()})

    before = host.cpu_seconds()
    await asyncio.gather(*map(click, browsers))
    return 1000 * (host.cpu_seconds() - before) / len(browsers) / steps


async def survey(host):
    async with running(host) as http:
        warm_up, *people = await host.people(http, PEOPLE + 1)
        await cpu_per_step(host, [warm_up], studies.PAGES)
        began = time.perf_counter()
        cpu = await cpu_per_step(host, people, studies.PAGES)
        rate = PEOPLE * studies.PAGES / (time.perf_counter() - began)
    return {"survey step, CPU ms": cpu, "survey steps per second": rate}


async def trial(host):
    """On the currency task, with a short log and with one of 1,000 events."""
    found, addresses = {}, {}
    with host.installation() as installation:
        person = Person.consenting(
            installation,
            create_app(installation).test_client(),
            launch(installation, short_study("currency")),
        )
        for events in (5, 10, 1000):
            while person.here.state.seq < events:
                person.press("edit:2", text=f"Edit {person.here.state.seq}")
            addresses[events] = studies.copies(installation, person, EDITORS)
    async with running(host) as http:
        for events, each in addresses.items():
            browsers = [await Browser(http).open(address) for address in each]
            edit, proceeds = await cpu_per_step(host, browsers, 10, "edit:2", **{"typed.text": "Text"}), []
            await cpu_per_step(host, browsers, 1, "accept_plan")
            await cpu_per_step(host, browsers, 1, "answer")
            while 'id="waiting"' in browsers[0].page:
                clicks = ("continue", "proceed", "next_step")
                proceeds.append([await cpu_per_step(host, browsers, 1, do) for do in clicks][1])
            # The first round only warms the server up.
            if events > 5:
                found[f"plan edit after {events:,} events, CPU ms"] = edit
                found[f"Proceed after {events:,} events, CPU ms"] = sum(proceeds) / len(proceeds)
    return found


async def p95_of_others(others, work):
    """Survey steps at a steady pace while `work` lasts, in milliseconds.

    Each is begun on time, however slow the earlier ones are, so a stall counts for as long as it lasts.
    """
    free, steps, work = list(others), [], asyncio.ensure_future(work)

    async def step(browser):
        seconds = await browser.step()
        free.extend([browser] if 'type="radio"' in browser.page else [])
        return seconds

    while free and not work.done():
        steps.append(asyncio.create_task(step(free.pop())))
        await asyncio.wait([work], timeout=1 / OTHERS_STEPS_PER_SECOND)
    await work
    seconds = await asyncio.gather(*steps)
    return 1000 * quantiles(seconds, n=20, method="inclusive")[-1]


async def waits(host, count=WAITS):
    """All ask at the same moment, and the model takes five seconds for each."""
    async with running(host) as http:
        others = await host.people(http, PEOPLE)
        warm_up, *askers = await host.askers(http, count + 1)
        await asyncio.gather(warm_up(), others[0].step())
        began = time.perf_counter()
        with host.watching_memory(1) as memory:
            p95 = await p95_of_others(others, asyncio.gather(*(ask() for ask in askers)))
        took = time.perf_counter() - began
    about = f"{count} model waits"
    return {
        f"{about}: others' p95, ms": p95,
        f"{about}: memory, MiB": max(memory),
        f"{about}: seconds until all have an answer": took,
    }


async def past_the_cap(host):
    return await waits(host, PAST_THE_CAP)


async def download(request):
    async with request as response:
        return sum([chunk.count(b"\n") async for chunk in response.content.iter_any()])


async def export(host):
    """A row per person, downloaded from a server that has just started."""
    async with running(host) as http:
        await host.fill(http, EXPORTED)
    host.wait_for_port()
    async with running(host) as http:
        request, began = await host.export_request(http), time.perf_counter()
        with host.watching_memory(0.1) as memory:
            assert await download(request) == EXPORTED + 1
        took = time.perf_counter() - began
    about = f"a row each for {EXPORTED:,} people"
    return {f"{about}: seconds": took, f"{about}: more MiB": max(memory) - memory[0]}


async def full_export(host):
    """Every file as a ZIP, for people who have completed the preset."""
    found = {}
    for count in (EXPORTED // 10, EXPORTED):
        with host.installation() as installation:
            await host.fill(None, count, launch(installation, preset(), f"of-{count}"))
        host.wait_for_port()
        async with running(host) as http:
            others = await host.people(http, PEOPLE)
            request, began = await host.export_request(http, f"of-{count}", "export.zip"), time.perf_counter()
            with host.watching_memory(0.5) as memory:
                p95 = await p95_of_others(others, download(request))
        about = f"full export of {count:,} people"
        found[f"{about}: seconds"] = time.perf_counter() - began
        found |= {f"{about}: more MiB": max(memory) - memory[0], f"{about}: others' p95, ms": p95}
    return found


async def page_weight(host):
    """The plan editor of each of the preset's tasks, with all that a first visit fetches."""

    async def weigh(address, seen):
        async with http.get(address, auto_decompress=False, headers={"Accept-Encoding": "gzip"}) as response:
            size = len(await response.read()) + sum(len(k) + len(v) + 4 for k, v in response.raw_headers)
        text = (await Browser(http).open(address)).page
        linked = re.findall(r'"(/static/[^"]+)"', text)
        linked += [f"{address.rpartition('/')[0]}/{name}" for name in re.findall(r'"\./([\w.]+)"', text)]
        seen |= (new := set(linked) - seen)
        return size + sum([await weigh(each, seen) for each in new])

    with host.installation() as installation:
        slugs = [launch(installation, short_study(task.id), task.id) for task in preset().tasks]
    async with running(host) as http:
        sizes = [await weigh((await Browser(http).consent(slug)).address, set()) for slug in slugs]
    return {"heaviest page on a first visit, KB": max(sizes) / 1000}
