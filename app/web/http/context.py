"""What every view needs from the running application."""

from flask import current_app

from app.usecases.installation import Lab


def lab() -> Lab:
    found: Lab = current_app.extensions["lab"]
    return found
