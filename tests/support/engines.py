"""Starts Firefox and WebKit, each under its own driver on loopback, and connects Selenium to them.

Selenium is given only a running driver's address. So its manager, which downloads drivers and reports
statistics, never runs.
"""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.support.server import free_port
from tests.support.studies import missing
from tests.support.waiting import wait_for, wait_until_listening

WIDTH, HEIGHT = 1280, 900
# Under a driver, Firefox itself turns off updates, telemetry and the like. Whatever is left can find no host.
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "media.gmp-manager.updateEnabled": False,
}


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = str(Path(_program("firefox-esr", "firefox")).resolve())
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    command = [_program("geckodriver"), "--websocket-port=0", f"--profile-root={folder}"]
    # Without this variable, a released Firefox ignores that its remote settings are turned off.
    with _session(command, options, folder, MOZ_REMOTE_SETTINGS_DEVTOOLS="1") as driver:
        yield driver


@contextmanager
def webkit(folder):
    """WebKitGTK's small browser. It has no background services, and no headless mode either."""
    command, options = [_program("WebKitWebDriver")], webdriver.WebKitGTKOptions()
    with _display(folder) as display, _session(command, options, folder, DISPLAY=display) as driver:
        yield driver


ENGINES = {"firefox": firefox, "webkit": webkit}


def _program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        missing(f"{names[0]} was not found on the PATH.")
    return path


@contextmanager
def _session(command, options, folder, **variables):
    port, log = free_port(), folder / "driver.log"
    # The browser gets nothing of the developer's: no profile, proxy or desktop session.
    own = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
    no_desktop = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}
    with _running([*command, f"--port={port}"], log, env=own | no_desktop | variables) as process:
        wait_until_listening(process, port, log)
        direct = ClientConfig(
            f"http://127.0.0.1:{port}",
            proxy=webdriver.Proxy({"proxyType": "direct"}),
            timeout=90,
            # Selenium reads these from a key of the same name.
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
        )
        with webdriver.Remote(RemoteConnection(client_config=direct), options=options) as driver:
            driver.set_window_size(WIDTH, HEIGHT)
            yield driver


@contextmanager
def _display(folder):
    """A screen that nobody sees. Xvfb picks a free number, and prints it once it is ready."""
    number = folder / "display"
    command = [_program("Xvfb"), "-nolisten", "tcp", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with (
        number.open("w") as out,
        _running([*command, "-displayfd", str(out.fileno())], folder / "xvfb.log", pass_fds=[out.fileno()]),
    ):
        wait_for(lambda: number.read_text().endswith("\n"))
        yield f":{number.read_text().strip()}"


@contextmanager
def _running(command, log, **options):
    """Runs a program, and at the end stops it with all that it started."""
    with log.open("w") as out:
        process = subprocess.Popen(command, stdout=out, stderr=out, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()
