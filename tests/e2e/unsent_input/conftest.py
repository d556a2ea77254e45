"""These tests are many and short, and are about the browser. So the app is served from a thread."""

import threading

import pytest
from werkzeug.serving import make_server

from tests.support.studies import launch


@pytest.fixture
def url(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


@pytest.fixture
def enter(installation, url, visitor):
    """Opens a study named `test`, has the visitor consent to it, and gives their page."""

    def enter(study):
        return visitor.consent(f"{url}/s/{launch(installation, study)}").page

    return enter
