"""An empty installation on loopback, with a browser to photograph its pages."""

import io
import logging
import shutil
import tempfile
import threading
from contextlib import contextmanager
from typing import NamedTuple

from flask import Flask
from PIL import Image
from playwright.sync_api import Browser, sync_playwright
from werkzeug.serving import make_server

from app.config import Config
from app.usecases.installation import Installation, open_installation
from app.usecases.operations.accounts import create_first_admin
from app.web import create_app
from tests.e2e.conftest import CHROMIUMS, QUIET
from tests.support.server import PASSWORD


class Studio(NamedTuple):
    """The account `admin` has the tests' password, so `Browsing(page).log_in(studio.url)` works."""

    installation: Installation
    app: Flask
    url: str
    browser: Browser

    @contextmanager
    def page(self, width, height, scale=1):
        size = {"width": width, "height": height}
        with self.browser.new_context(viewport=size, device_scale_factor=scale) as context:
            yield context.new_page()


@contextmanager
def open_studio():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        raise SystemExit("No Chromium was found on the PATH.")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        # Whatever the environment says, a real database must stay untouched.
        config = Config(planlab_data_dir=folder, database_url=None, planlab_admin_password=PASSWORD)
        with open_installation(config) as installation, sync_playwright() as playwright:
            create_first_admin(installation)
            app = create_app(installation)
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
            with _served(app) as url:
                yield Studio(installation, app, url, browser)


@contextmanager
def _served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def save(screenshot, file):
    """With a palette, a screenshot of text is much smaller and looks the same."""
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    file.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(dither=Image.Dither.NONE).save(file, optimize=True)
