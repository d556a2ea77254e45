"""Takes one leg of the tour in Chromium."""

from contextlib import ExitStack
from unittest.mock import patch

from playwright.sync_api import Error

from tests.pictures.studio import open_studio
from tests.support.browser import Browsing
from tests.support.model_server import ModelServer
from tests.tour.legs import endpoint_at
from tests.tour.looking import WIDTHS, look_at

_PATIENCE_MS = 300_000
# A replayed screen may show that its participant waited.
_AT_REST = "body:not(:has(:is([aria-busy], #waiting):not(.screen *)))"


def walk(leg, folder):
    """Gives a line for each fault."""
    faults = []
    with ExitStack() as stack:
        # At the lowest priority, a job would hardly move beside the browsers.
        stack.enter_context(patch("app.usecases.jobs.process.NICENESS", 0))
        model = ModelServer()
        stack.callback(model.stop)
        studio = stack.enter_context(open_studio())
        leg.set_up(studio, model)
        browsers = {account: _browser_of(studio, account) for account in {one.account for one in leg.stops}}
        for stop in leg.stops:
            name = f"{leg.name}--{stop.name}"
            found = _stop_at(studio, browsers[stop.account], stop, name, folder)
            print(name, *found, sep="\n    ", flush=True)
            faults += [f"{name} {fault}" for fault in found]
    return faults


def _browser_of(studio, account):
    page = studio.browser.new_page()
    page.set_default_timeout(_PATIENCE_MS)
    if account:
        Browsing(page).log_in(studio.url, account).button("Log out").wait_for()
    return page


def _stop_at(studio, page, stop, name, folder):
    faults = []

    def note_error(error):
        faults.append(f"has a script that fails: {error}")

    page.on("pageerror", note_error)
    try:
        _go_to(studio, page, stop)
        faults += look_at(page, name, folder)
    except (Error, LookupError) as error:
        faults.append(f"was not seen: {error}")
    page.remove_listener("pageerror", note_error)
    return faults


def _go_to(studio, page, stop):
    page.set_viewport_size({"width": WIDTHS[0], "height": 800})
    address = f"{studio.url}/admin{stop.address}"
    status = page.goto(address).status
    if status != stop.status:
        raise LookupError(f"its status is {status}")
    _settle(page)
    if stop.upload:
        file = {"name": "upload.json", "mimeType": "application/json", "buffer": stop.upload}
        page.locator("#file").set_input_files(file)
    for selector in stop.clicks:
        target = page.locator(selector).first
        if not target.count():
            raise LookupError(f"nothing matches {selector}")
        if link := target.evaluate("element => element.href"):
            page.goto(link)
        else:
            target.evaluate("button => button.closest('details')?.toggleAttribute('open', true)")
            target.click()
        _settle(page)
    if stop.clicks and not stop.reaches:
        return
    landed = endpoint_at(studio.app, page.url)
    if landed != (stop.reaches or endpoint_at(studio.app, address)):
        raise LookupError(f"it leads to {landed}")


def _settle(page):
    page.wait_for_load_state()
    page.locator(_AT_REST).wait_for()
