"""A light client that sends what a browser would. Any answer but the expected one is an error."""

import re
import time

import aiohttp

from app.usecases.participation.enrol import new_nonce

_RADIO = re.compile(r'type="radio"[^>]* name="([\w.]+)"')
_REVISION = re.compile(r'name="revision" value="(\d+)"')


def session(url):
    return aiohttp.ClientSession(
        url,
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
        cookie_jar=aiohttp.DummyCookieJar(),
        timeout=aiohttp.ClientTimeout(total=300),
        raise_for_status=True,
    )


class Browser:
    """It reads pages with regular expressions, so that it leaves the cores to the server."""

    def __init__(self, http):
        self.http = http
        self.address = ""
        self.page = ""

    async def open(self, address):
        return await self._load(self.http.get(address))

    async def consent(self, slug):
        return await self._load(self.http.post(f"/s/{slug}", data={"consent": "yes", "nonce": new_nonce()}))

    async def click(self, do="answer", **fields):
        """Posts the page's form and gets the next page. Gives the seconds that both took."""
        form = dict.fromkeys(_RADIO.findall(self.page), "1") | fields
        if revision := _REVISION.search(self.page):
            form |= {"revision": revision[1], "do": do}
        began = time.perf_counter()
        # Planlab's script sends this header, and oTree ignores it.
        await self._load(
            self.http.post(self.address, data=form, headers={"Planlab-Reply": "page"}), saved=True
        )
        return time.perf_counter() - began

    async def _load(self, request, saved=False):
        async with request as response:
            was_saved = response.history or "Planlab-Saved" in response.headers
            assert was_saved or not saved, "The form was not accepted."
            self.address, self.page = response.url.path, await response.text()
        return self
