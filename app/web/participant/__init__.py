"""Participants' pages. They need no cookies: the token in the address is the key."""

from flask import Flask

from app.web.participant import endings, entry, pages


def register(app: Flask) -> None:
    app.register_blueprint(entry.blueprint)
    app.register_blueprint(pages.blueprint)
    app.add_template_global(endings.has_come_for)
