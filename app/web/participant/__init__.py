"""Participants' pages. They need no cookies: the token in the address is the key."""

from flask import Flask

from app.web.participant import endings, entry, follow_ups, outside, pages


def register(app: Flask) -> None:
    app.register_blueprint(entry.blueprint)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(follow_ups.blueprint)
    app.register_blueprint(outside.blueprint)
    app.add_template_global(endings.has_come_for)
