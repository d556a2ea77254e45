"""One bot's way through a study over HTTP. Like a person, it tries again when the server does not answer."""

import time
from dataclasses import dataclass, field
from http import HTTPStatus
from random import Random
from typing import Any

import httpx2

from app.bots.page import BotPage, read_page
from app.bots.personas import MIX, PERSONAS
from app.bots.trusting import Move, Trusting
from app.domain.base import Refused
from app.domain.study.definition import Study

MOST_CLICKS = 20_000
MOST_REFUSALS = 5
RETRY_SECONDS = 0.3
LONGEST_WAIT = 2
# With each of these, the server sends a page to go on from.
ANSWERS = (HTTPStatus.OK, HTTPStatus.SEE_OTHER, HTTPStatus.CONFLICT, HTTPStatus.UNPROCESSABLE_ENTITY)


@dataclass
class Click:
    """The bot's own record of a click, against which the server's log can be checked."""

    revision: int
    move: Move
    status: int | None = None
    # The server said that it has stored the click. A page that only came back with a follow-up does not.
    acknowledged: bool = False


@dataclass
class Bot:
    """A simulated participant. Its `number` picks its persona, and with `seed` fixes all its choices.

    It waits `pause` seconds before each click, and `patience` seconds for a server that does not answer.
    """

    client: httpx2.Client
    slug: str
    bot_pass: str
    study: Study
    seed: int
    number: int
    patience: float = 60
    pause: float = 0
    address: str = ""
    clicks: list[Click] = field(default_factory=list)

    @property
    def persona(self) -> str:
        return MIX[self.number % len(MIX)]

    def run(self) -> str:
        """Takes the study, and gives the ending that it reached."""
        seed = f"{self.seed}:{self.number}"
        persona = PERSONAS[self.persona](self.study, Random(seed))
        page = self._consent(seed)
        while not page.ending:
            if self._is_stuck():
                raise Refused(f"A bot is stuck on the page “{page.heading.words}”.")
            move = persona.move(page) if page.wait is None else self._wait(page, persona)
            if move is None:
                return "dropped_out"
            time.sleep(self.pause)
            page = self._click(page, move)
        return page.ending

    def _is_stuck(self) -> bool:
        latest = self.clicks[-(MOST_REFUSALS + 1) :]
        refusals = sum(1 for click in latest if click.status == HTTPStatus.UNPROCESSABLE_ENTITY)
        return len(self.clicks) > MOST_CLICKS or refusals > MOST_REFUSALS

    def _consent(self, seed: str) -> BotPage:
        link = f"/s/{self.slug}"
        query = {"bot": self.bot_pass, "persona": self.persona, "seed": seed}
        form = read_page(self._request("GET", link, params=query).text).hidden | {"consent": "yes"}
        self.address = self._request("POST", link, params=query, data=form).headers["Location"]
        return self._look()

    def _wait(self, page: BotPage, persona: Trusting) -> Move:
        """Asks for the assistant's turn: at once, or after a while if the last try changed nothing."""
        if "give_up" in page.buttons:
            return Move("give_up")
        if self.clicks and self.clicks[-1].revision == page.revision:
            time.sleep(min(page.wait or 0, LONGEST_WAIT) if page.outage else RETRY_SECONDS)
            return Move("continue")
        return persona.interrupt(page) or Move("continue")

    def _click(self, page: BotPage, move: Move) -> BotPage:
        """Sends the move's form, after opening it if need be, and gives the next page."""
        if move.do not in page.buttons:
            page = self._look(open=move.do)
        form = {name: move.values.get(name.partition(".")[2], "") for name in page.fields}
        # These say which follow-ups the page showed.
        form |= {name: value for name, value in page.hidden.items() if name.startswith("chosen.")}
        click = Click(page.revision, move)
        self.clicks.append(click)
        form |= {"revision": str(click.revision), "do": move.do}
        # As the page's script does, it asks for the next page in the reply.
        response = self._request("POST", self.address, data=form, headers={"Planlab-Reply": "page"})
        click.status = response.status_code
        click.acknowledged = "Planlab-Saved" in response.headers
        if click.status == HTTPStatus.OK:
            return read_page(response.text)
        return self._look()

    def _look(self, **query: str) -> BotPage:
        return read_page(self._request("GET", self.address, params=query).text)

    def _request(self, method: str, address: str, **options: Any) -> httpx2.Response:
        deadline = time.monotonic() + self.patience
        while True:
            try:
                response = self.client.request(method, address, **options)
                if response.status_code in ANSWERS:
                    return response
                trouble = f"HTTP {response.status_code}: {read_page(response.text).explanation.words}"
                if not response.is_server_error:
                    raise Refused(f"The server refused a bot with {trouble}")
            except httpx2.TransportError as error:
                trouble = str(error) or type(error).__name__
            if time.monotonic() > deadline:
                raise Refused(f"A bot gave up on the server after {self.patience:g} seconds. {trouble}")
            time.sleep(RETRY_SECONDS)
