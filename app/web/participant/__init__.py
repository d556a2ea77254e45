"""Participants' pages. They need no cookies: the token in the address is the key."""

from flask import Flask

from app.web.participant import entry, pages


def register(app: Flask) -> None:
    app.register_blueprint(entry.blueprint)
    app.register_blueprint(pages.blueprint)
