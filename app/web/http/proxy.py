"""Serving behind a proxy: right links, the visitor's own address, and secure cookies."""

from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface
from werkzeug.middleware.proxy_fix import ProxyFix

from app.config import Config


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def register(app: Flask, config: Config) -> None:
    """Anyone can send X-Forwarded headers, so they count only where a proxy is declared."""
    app.session_interface = _Sessions()
    public, inner = urlsplit(config.planlab_public_url or ""), app.wsgi_app
    proxies = int(bool(public.netloc)) if config.planlab_proxies is None else config.planlab_proxies

    def at_public_address(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if public.netloc:
            environ.update({"wsgi.url_scheme": public.scheme, "HTTP_HOST": public.netloc})
        return inner(environ, start_response)

    if proxies or public.netloc:
        trusted = min(proxies, 1)
        app.wsgi_app = ProxyFix(at_public_address, x_for=proxies, x_proto=trusted, x_host=trusted)  # type: ignore[method-assign]
