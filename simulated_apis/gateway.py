"""Calls services in process, through WSGI. Each call carries its own world, so nothing is shared."""

import io
import json
from collections.abc import Iterable

from flask import Flask
from pydantic import JsonValue
from werkzeug.test import run_wsgi_app

from simulated_apis.alarms import alarms
from simulated_apis.banking import banking
from simulated_apis.calendars import calendar
from simulated_apis.flights import flights
from simulated_apis.mail import mail
from simulated_apis.parcels import parcels
from simulated_apis.repairs import repairs
from simulated_apis.restaurants import restaurants
from simulated_apis.service import Arguments, Reply, Service, World
from simulated_apis.shop import shop
from simulated_apis.travel import travel

BUILT_IN: tuple[Service[World], ...] = (
    alarms,
    banking,
    calendar,
    flights,
    mail,
    parcels,
    repairs,
    restaurants,
    shop,
    travel,
)


class Gateway:
    """One Flask app that serves some services."""

    def __init__(self, services: Iterable[Service[World]] = BUILT_IN) -> None:
        self.services = {service.name: service for service in services}
        self.app = Flask(__name__, static_folder=None)
        # A fault in a service must fail the click, not become an outcome of the trial.
        self.app.config["PROPAGATE_EXCEPTIONS"] = True
        for service in self.services.values():
            self.app.register_blueprint(service.blueprint)

    def call(self, service: str, action: str, arguments: Arguments, world: dict[str, JsonValue]) -> Reply:
        body = json.dumps({"world": world, "arguments": arguments}).encode()
        environ = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": f"/{service}/{action}",
            "SERVER_NAME": "localhost",
            "SERVER_PORT": "80",
            "CONTENT_TYPE": "application/json",
            "CONTENT_LENGTH": str(len(body)),
            "wsgi.url_scheme": "http",
            "wsgi.input": io.BytesIO(body),
        }
        chunks, _status, _headers = run_wsgi_app(self.app, environ, buffered=True)
        return Reply.model_validate_json(b"".join(chunks))

    def world(self, service: str, world: dict[str, JsonValue]) -> World:
        """A world as its service's model. Raises `ValidationError` if it does not fit."""
        return self.services[service].world.model_validate(world)
