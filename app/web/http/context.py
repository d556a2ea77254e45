"""What every view needs from the running application."""

from flask import current_app

from app.usecases.installation import Installation


def installation() -> Installation:
    found: Installation = current_app.extensions["installation"]
    return found
