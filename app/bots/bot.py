"""One bot's way through a study over HTTP. Like a person, it tries again when the server does not answer."""

import time
from dataclasses import dataclass, field
from random import Random
from typing import Any

import httpx2

from app.bots.page import Page, read_page
from app.bots.personas import MIX, PERSONAS, Move
from app.domain.base import Refused
from app.domain.study.definition import Study

MOST_CLICKS = 20_000
MOST_REFUSALS = 5
RETRY_SECONDS = 0.3
LONGEST_WAIT = 2


@dataclass
class Step:
    """The bot's own record of a click, against which the server's log can be checked."""

    revision: int
    move: Move
    acknowledged: bool = False


@dataclass
class Bot:
    client: httpx2.Client
    slug: str
    bot_pass: str
    study: Study
    seed: int
    number: int
    patience: float = 60
    pause: float = 0
    address: str = ""
    steps: list[Step] = field(default_factory=list)

    @property
    def persona(self) -> str:
        return MIX[self.number % len(MIX)]

    def run(self) -> str:
        """Gives the ending that it reached."""
        seed = f"{self.seed}:{self.number}"
        persona, refusals = PERSONAS[self.persona](self.study, Random(seed)), 0
        page = self._consent(seed)
        while not page.ending:
            if len(self.steps) > MOST_CLICKS or refusals > MOST_REFUSALS:
                raise Refused(f"A bot is stuck on the page “{page.heading.words}”.")
            try:
                move = self._wait(page) if page.wait is not None else persona.move(page)
            except (KeyError, StopIteration):
                raise Refused(
                    f"The page “{page.heading.words}” is not in the draft. Was that just edited?"
                ) from None
            if move is None:
                return "dropped_out"
            time.sleep(self.pause)
            page, status = self._click(page, move)
            refusals = refusals + 1 if status == 422 else 0
        return page.ending

    def _consent(self, seed: str) -> Page:
        link, query = f"/s/{self.slug}", {"bot": self.bot_pass, "persona": self.persona, "seed": seed}
        form = read_page(self._request("GET", link, params=query).text).hidden | {"consent": "yes"}
        self.address = self._request("POST", link, params=query, data=form).headers["Location"]
        return self._look()

    def _wait(self, page: Page) -> Move:
        if "give_up" in page.buttons:
            return Move("give_up")
        if self.steps and self.steps[-1].revision == int(page.hidden["revision"]):
            time.sleep(min(page.wait or 0, LONGEST_WAIT) if page.outage else RETRY_SECONDS)
        return Move("continue")

    def _click(self, page: Page, move: Move) -> tuple[Page, int]:
        if move.values and move.do not in page.buttons:
            page = self._look(open=move.do)
        fields = {name: move.values.get(name.partition(".")[2], "") for name in page.questions}
        self.steps.append(step := Step(int(page.hidden["revision"]), move))
        response = self._request(
            "POST", self.address, data=fields | {"revision": step.revision, "do": move.do}
        )
        step.acknowledged = response.status_code == 303
        return self._look(), response.status_code

    def _look(self, **query: str) -> Page:
        return read_page(self._request("GET", self.address, params=query).text)

    def _request(self, method: str, address: str, **more: Any) -> httpx2.Response:
        deadline = time.monotonic() + self.patience
        while True:
            try:
                response = self.client.request(method, address, **more)
                if response.status_code in (200, 303, 409, 422):
                    return response
                trouble = f"HTTP {response.status_code}: {read_page(response.text).explanation.words}"
                if response.status_code < 500:
                    raise Refused(f"The server refused a bot with {trouble}")
            except httpx2.TransportError as error:
                trouble = str(error) or type(error).__name__
            if time.monotonic() > deadline:
                raise Refused(f"A bot gave up on the server after {self.patience:g} seconds. {trouble}")
            time.sleep(RETRY_SECONDS)
