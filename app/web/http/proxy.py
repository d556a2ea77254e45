"""Serving behind a proxy: right links, the visitor's own address, and secure cookies."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Request, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from werkzeug.middleware.proxy_fix import ProxyFix

from app.config import Config


class _Sessions(SecureCookieSessionInterface):
    """Sessions whose cookie is marked as secure whenever the request came over TLS."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        # Participants have no such cookie, and setting up to check a signature is not free.
        if self.get_cookie_name(app) not in request.cookies:
            return self.session_class()
        return super().open_session(app, request)


def register(app: Flask, config: Config) -> None:
    """Sets up for the declared proxies. Anyone can send X-Forwarded headers, so only theirs count."""
    app.session_interface = _Sessions()
    public_url = config.planlab_public_url
    proxies = config.planlab_proxies
    if proxies is None:
        proxies = 1 if public_url else 0

    wsgi_app: WSGIApplication = app.wsgi_app
    if public_url:
        wsgi_app = _at_address(wsgi_app, public_url)
    if proxies:
        wsgi_app = ProxyFix(wsgi_app, x_for=proxies, x_proto=1, x_host=1)
    app.wsgi_app = wsgi_app  # type: ignore[method-assign,assignment]


def _at_address(inner: WSGIApplication, url: str) -> WSGIApplication:
    """The application as if every request had come to this address, whatever the headers say."""
    address = urlsplit(url)

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ.update({"wsgi.url_scheme": address.scheme, "HTTP_HOST": address.netloc})
        return inner(environ, start_response)

    return application
