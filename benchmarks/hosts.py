"""Planlab and oTree as their users run them, each on loopback, behind the same few methods."""

import asyncio
import html
import os
import re
import secrets
import shutil
import sqlite3
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from app.cli.machine import suitable_workers
from app.config import Config
from app.usecases.installation import open_installation
from app.web import create_app
from benchmarks import studies
from benchmarks.browsers import Browser
from tests.support.person import Person, hidden
from tests.support.server import PASSWORD, Server, environment
from tests.support.studies import ROOT, launch

OTREE = ROOT / ".venv" / "otree" / "bin"


class Measured(Server):
    """A server whose time and memory can be read, together with those of the processes that it starts."""

    def _processes(self):
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def cpu_seconds(self):
        """With those of processes that have ended, such as jobs, which count as their parents' children."""
        while True:
            with suppress(psutil.NoSuchProcess):
                processes = self._processes()
                seconds = sum(sum(process.cpu_times()[:4]) for process in processes)
                # One that ended meanwhile could have been counted twice, or not at all.
                if self._processes() == processes:
                    return seconds
            assert self.process.poll() is None, "The server has stopped."

    def memory(self):
        """In MiB: each process's own pages (proportional, where they share some), and libraries once.

        Plain proportional sizes would flatter Planlab, whose libraries this process has loaded too.
        """
        private, libraries = 0, 0
        for process in self._processes():
            rollup = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            sizes = dict(re.findall(r"(\w+): +(\d+) kB", rollup))
            private += int(sizes["Pss_Anon"])
            libraries = max(libraries, int(sizes["Rss"]) - int(sizes["Anonymous"]))
        return (private + libraries) / 1024

    @contextmanager
    def watching_memory(self, every):
        """Gives a list that gains a sample of `memory` at this interval in seconds."""
        samples, done = [self.memory()], threading.Event()

        def watch():
            while not done.wait(every):
                with suppress(psutil.NoSuchProcess, OSError, KeyError):
                    samples.append(self.memory())

        thread = threading.Thread(target=watch)
        thread.start()
        try:
            yield samples
        finally:
            done.set()
            thread.join()
        samples.append(self.memory())


class Planlab(Measured):
    name = "Planlab"

    def __init__(self, folder, model=None):
        # Everyone comes from one address here.
        workers = os.environ.get("PLANLAB_WORKERS") or str(suitable_workers())
        super().__init__(folder, PLANLAB_ENROLMENT_LIMIT="1000000", PLANLAB_WORKERS=workers)
        # Like oTree, an installed Planlab has its bytecode, which spares each job compiling its code.
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        with self.installation() as installation:
            launch(installation, studies.survey(), "survey")
            if model:
                launch(installation, studies.with_model(model, "currency"), "waits")

    def installation(self):
        return open_installation(Config(planlab_data_dir=self.folder / "data", database_url=None))

    async def people(self, http, count):
        return [await Browser(http).consent("survey") for _ in range(count)]

    async def askers(self, http, count):
        """People who are about to ask the model. Each is a function that returns once the answer shows."""

        async def asker():
            browser = await Browser(http).consent("waits")
            await browser.click("accept_plan")
            await browser.click()

            async def ask():
                await browser.click("continue")
                while 'value="proceed"' not in browser.page:
                    await asyncio.sleep(float(re.search(r'data-after="([\d.]+)"', browser.page)[1]))
                    await browser.click("continue")

            return ask

        return [await asker() for _ in range(count)]

    async def fill(self, http, count, slug="survey"):
        with self.installation() as installation:
            person = Person.consenting(installation, create_app(installation).test_client(), slug)
            studies.copies(installation, person.finish(), count - 1)

    async def export_request(self, http, slug="survey", file="participants.csv"):
        return http.get(f"/admin/studies/{slug}/data/{file}", cookies=await self.log_in(http))

    async def log_in(self, http):
        """Gives the cookies of a researcher."""
        async with http.get("/admin/login") as page:
            form = {
                "name": "admin",
                "password": PASSWORD,
                "csrf_token": hidden(await page.text(), "csrf_token"),
            }
        async with http.post("/admin/login", data=form, cookies=page.cookies, allow_redirects=False) as login:
            return login.cookies


class OTree(Measured):
    name = "oTree"
    health = "/login"

    def __init__(self, folder, model=None):
        super().__init__(folder, OTREE / "otree")
        shutil.copytree(Path(__file__).with_name("otree_project"), folder, dirs_exist_ok=True)
        self.key = {"otree-rest-key": secrets.token_hex()}
        self.environment = environment(
            PATH=f"{OTREE}{os.pathsep}{os.environ['PATH']}",
            OTREE_PRODUCTION="1",
            OTREE_AUTH_LEVEL="STUDY",
            OTREE_REST_KEY=self.key["otree-rest-key"],
            APPS="survey waits" if model else "survey",
            MODEL_URL=model or "",
        )
        subprocess.run(
            [self.program, "resetdb", "--noinput"],
            cwd=folder,
            env=self.environment,
            check=True,
            capture_output=True,
        )

    @property
    def arguments(self):
        return ["prodserver", f"127.0.0.1:{self.port}"]

    async def _session(self, http, app, count):
        wanted = {"session_config_name": app, "num_participants": count}
        async with http.post("/api/sessions", json=wanted, headers=self.key) as made:
            return (await made.json())["code"]

    async def people(self, http, count, app="survey"):
        code = await self._session(http, app, count)
        async with http.post(f"/api/get_session/{code}", headers=self.key) as found:
            listed = (await found.json(content_type=None))["participants"]
        return [await Browser(http).open(f"/InitializeParticipant/{person['code']}") for person in listed]

    async def askers(self, http, count):
        async def asker(browser):
            address = re.search(r'id="otree-live" data-socket-url="([^"]+)"', browser.page)[1]
            socket = await http.ws_connect(html.unescape(address))
            # A browser's socket answers pings all along, and so must this one.
            answer = asyncio.create_task(socket.receive_json())

            async def ask():
                await socket.send_json("Which action comes first?")
                assert (await answer)["otree_success"]

            return ask

        return [await asker(browser) for browser in await self.people(http, count, "waits")]

    async def fill(self, http, count):
        await self._session(http, "survey", count)
        answers = (
            f"q{page}_{item} = 2" for page in range(studies.PAGES) for item in range(studies.QUESTIONS)
        )
        with closing(sqlite3.connect(self.folder / "db.sqlite3")) as db, db:
            db.execute(f"UPDATE survey_player SET {', '.join(answers)}")

    async def export_request(self, http):
        return http.get("/api/export_wide", headers=self.key)
