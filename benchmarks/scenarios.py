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

PEOPLE = 200
WAITS = 400
PAST_THE_CAP = 600
EDITORS = 60
EXPORTED = 10_000
OTHERS_CLICKS_PER_SECOND = 10


@asynccontextmanager
async def running(host):
    with host:
        async with session(host.url) as http:
            yield http
        if host.errors:
            print(f"{host.name} logged {len(host.errors)} errors, the first: {host.errors[0]}", flush=True)
            assert host.name != "Planlab"


async def cpu_per_click(host, browsers, clicks, *do, **fields):
    """The server's CPU milliseconds for a click, while everyone clicks at once with no pauses."""

    async def click(browser):
        for number in range(clicks):
            await browser.click(*do, **{name: f"{value} {number}" for name, value in fields.items()})

    before = host.cpu_seconds()
    await asyncio.gather(*map(click, browsers))
    return 1000 * (host.cpu_seconds() - before) / len(browsers) / clicks


async def survey(host):
    async with running(host) as http:
        warm_up, *people = await host.people(http, PEOPLE + 1)
        await cpu_per_click(host, [warm_up], studies.PAGES)
        began = time.perf_counter()
        cpu = await cpu_per_click(host, people, studies.PAGES)
        rate = PEOPLE * studies.PAGES / (time.perf_counter() - began)
    return {"survey step, CPU ms": cpu, "survey steps per second": rate}


async def trial(host):
    """The cost of an edit and of Proceed in the currency task, after few events and after 400."""
    found, addresses = {}, {}
    with host.installation() as installation:
        person = Person.consenting(
            installation,
            create_app(installation).test_client(),
            launch(installation, short_study("currency")),
        )
        for events in (5, 10, 400):
            while person.here.state.seq < events:
                person.press("edit:2", text=f"Edit {person.here.state.seq}")
            addresses[events] = studies.copies(installation, person, EDITORS)
    async with running(host) as http:
        for events, editors in addresses.items():
            browsers = [await Browser(http).open(address) for address in editors]
            edit = await cpu_per_click(host, browsers, 10, "edit:2", **{"typed.text": "Text"})
            await cpu_per_click(host, browsers, 1, "accept_plan")
            await cpu_per_click(host, browsers, 1, "answer")
            proceeds = []
            while "data-after" in browsers[0].page:
                await cpu_per_click(host, browsers, 1, "continue")
                proceeds.append(await cpu_per_click(host, browsers, 1, "proceed"))
                await cpu_per_click(host, browsers, 1, "next_step")
            # The first round only warms the server up.
            if events > 5:
                found[f"plan edit after {events:,} events, CPU ms"] = edit
                found[f"Proceed after {events:,} events, CPU ms"] = sum(proceeds) / len(proceeds)
    return found


async def p95_of_others(others, work):
    """The 95th percentile, in milliseconds, of survey clicks made at a steady pace while `work` lasts.

    Each is begun on time, however slow the earlier ones are, so a stall counts for as long as it lasts.
    """
    free, clicks, work = list(others), [], asyncio.ensure_future(work)

    async def click(browser):
        seconds = await browser.click()
        if 'type="radio"' in browser.page:
            free.append(browser)
        return seconds

    while free and not work.done():
        clicks.append(asyncio.create_task(click(free.pop())))
        await asyncio.wait([work], timeout=1 / OTHERS_CLICKS_PER_SECOND)
    await work
    seconds = await asyncio.gather(*clicks)
    return 1000 * quantiles(seconds, n=20, method="inclusive")[-1]


async def waits(host, count=WAITS):
    """All ask at the same moment, and the model takes five seconds for each."""
    async with running(host) as http:
        others = await host.people(http, PEOPLE)
        warm_up, *askers = await host.askers(http, count + 1)
        await asyncio.gather(warm_up(), others[0].click())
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
    """Gives the number of lines that came."""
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


def header_bytes(response):
    return sum(len(name + b": " + value + b"\r\n") for name, value in response.raw_headers)


async def page_weight(host):
    """The plan editor of each of the preset's tasks, with all that a first visit fetches."""

    async def weigh(address, seen):
        async with http.get(address, auto_decompress=False, headers={"Accept-Encoding": "gzip"}) as response:
            size = len(await response.read()) + header_bytes(response)
        text = (await Browser(http).open(address)).page
        linked = re.findall(r'"(/static/[^"]+)"', text)
        linked += [f"{address.rpartition('/')[0]}/{name}" for name in re.findall(r'"\./([\w.]+)"', text)]
        new = set(linked) - seen
        seen |= new
        return size + sum([await weigh(link, seen) for link in new])

    with host.installation() as installation:
        slugs = [launch(installation, short_study(task.id), task.id) for task in preset().tasks]
    async with running(host) as http:
        sizes = [await weigh((await Browser(http).consent(slug)).address, set()) for slug in slugs]
    return {"heaviest page on a first visit, KB": max(sizes) / 1000}
