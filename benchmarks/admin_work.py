"""What a researcher's work on a large study costs, and what it does to participants' clicks."""

import asyncio
import itertools
import os
import re
import shutil
import tempfile
import time
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from statistics import quantiles

from benchmarks import finished
from benchmarks.browsers import Browser
from benchmarks.hosts import Planlab
from benchmarks.model import slow_model
from benchmarks.scenarios import running
from tests.support.person import hidden
from tests.support.studies import launch

COMPLETED = int(os.environ.get("PLANLAB_BENCH_COMPLETED", "2500"))
INSIDE = 300
# Each of those inside pauses for 15 seconds.
CLICKS_PER_SECOND = INSIDE / 15
PHASE_SECONDS = 25
LONGEST_SCRUB_SECONDS = 60
STUDY = "/admin/studies/paid"


@cache
def _filled():
    """A folder with the study in it, and the addresses of those inside. It is made once for a whole run."""
    folder = tempfile.TemporaryDirectory()
    with slow_model(0) as model, Planlab(Path(folder.name)).installation() as installation:
        launch(installation, finished.paid_study(model), "paid")
        finished.fill(installation, "paid", COMPLETED)
        return folder, finished.add_editors(installation, "paid", INSIDE)


@asynccontextmanager
async def _large_study(host):
    """Runs the host on a copy of that study. Gives a researcher, and the addresses of those inside."""
    folder, addresses = _filled()
    shutil.rmtree(host.folder / "data")
    shutil.copytree(Path(folder.name, "data"), host.folder / "data")
    # Otherwise the first commits would wait for the copy to reach the disk.
    os.sync()
    async with running(host) as http:
        yield Researcher(http, await host.log_in(http)), addresses


class Researcher:
    """Uses the admin pages as their browser does."""

    def __init__(self, http, cookies):
        self.http, self._cookies = http, cookies

    async def open(self, address, form=None):
        """Gets or posts, and asks again for as long as the page does. Gives the last address and page."""
        while True:
            method = "POST" if form else "GET"
            async with self.http.request(method, address, data=form, cookies=self._cookies) as response:
                address, form, page = response.url.path, None, await response.text()
            waiting = re.search(r'id="waiting"[^>]* data-after="([\d.]+)"', page)
            if not waiting:
                return address, page
            await asyncio.sleep(float(waiting[1]))

    async def post(self, page_address, address, **fields):
        _, page = await self.open(page_address)
        return await self.open(address, fields | {"csrf_token": hidden(page, "csrf_token")})

    async def export(self):
        address, page = await self.post(f"{STUDY}/data", f"{STUDY}/data", file="export.zip")
        assert "It is ready" in page
        async with self.http.get(f"{address}/file", cookies=self._cookies) as response:
            size = sum([len(chunk) async for chunk in response.content.iter_any()])
            assert size == response.content_length

    async def open_pay(self):
        _, page = await self.open(f"{STUDY}/pay")
        assert f"{STUDY}/pay/bonuses" in page, "Pay offers no bonus file."

    async def erase(self, pseudonym):
        person = f"{STUDY}/participants/{pseudonym}"
        _, page = await self.post(person, f"{person}/erase", pseudonym=pseudonym)
        assert "Erased" in page


async def _clicks_during(browsers, work):
    """The milliseconds of plan edits made at a steady pace while `work` lasts.

    Each is begun on time, however slow the earlier ones are, so a stall counts for as long as it lasts.
    """
    clicks, work, began = [], asyncio.ensure_future(work), time.monotonic()
    while not work.done():
        clicks.append(
            asyncio.create_task(next(browsers).click("edit:2", **{"typed.text": f"At {time.time()}"}))
        )
        await asyncio.wait([work], timeout=began + len(clicks) / CLICKS_PER_SECOND - time.monotonic())
    await work
    return [1000 * seconds for seconds in await asyncio.gather(*clicks)]


async def beside_clicks(host):
    """Clicks when all is quiet, and beside each kind of work. The erasure also deletes the kept export."""

    async def pay_again_and_again():
        end = time.monotonic() + PHASE_SECONDS
        while time.monotonic() < end:
            await researcher.open_pay()
            await asyncio.sleep(1)

    async def erase_and_scrub():
        await researcher.erase("p0001")
        end = time.monotonic() + LONGEST_SCRUB_SECONDS
        await asyncio.sleep(PHASE_SECONDS)
        while installation.db.scrub_owed_since() and time.monotonic() < end:
            await asyncio.sleep(1)
        if installation.db.scrub_owed_since():
            print(f"The scrub was still owed after {LONGEST_SCRUB_SECONDS} seconds.", flush=True)

    found = {}
    async with _large_study(host) as (researcher, addresses):
        browsers = itertools.cycle([await Browser(researcher.http).open(address) for address in addresses])
        await _clicks_during(browsers, asyncio.sleep(3))
        quiet = _p95(await _clicks_during(browsers, asyncio.sleep(PHASE_SECONDS)))
        found["clicks when quiet: p95, ms"] = quiet
        with host.installation() as installation:
            for name, work in (
                ("an export", researcher.export),
                ("Pay", pay_again_and_again),
                ("an erasure", erase_and_scrub),
            ):
                clicks = await _clicks_during(browsers, work())
                found[f"clicks during {name}: p95, ms"] = _p95(clicks)
                found[f"clicks during {name}: p95, times the quiet"] = _p95(clicks) / quiet
                found[f"clicks during {name}: slowest, ms"] = max(clicks)
    return found


def _p95(values):
    return quantiles(values, n=20, method="inclusive")[-1]


async def _cpu_seconds(host, work):
    before = host.cpu_seconds()
    await work
    return host.cpu_seconds() - before


async def pay_cpu(host):
    """The first opening of Pay finds no stored summaries, and has them made. The second reads them."""
    async with _large_study(host) as (researcher, _):
        await researcher.open(STUDY)
        return {
            f"Pay of {COMPLETED:,}, {summaries}, CPU seconds": await _cpu_seconds(host, researcher.open_pay())
            for summaries in ("no summaries yet", "from summaries")
        }


async def export_cpu(host):
    """From the button to the last byte, with the job's start. An export uses no stored summaries."""
    async with _large_study(host) as (researcher, _):
        await researcher.open(STUDY)
        return {f"full export of {COMPLETED:,}, CPU seconds": await _cpu_seconds(host, researcher.export())}
