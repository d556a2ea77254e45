"""The preview beside the builder's forms: a participant's page, from the draft or from an unsaved form."""

from collections.abc import Callable

from flask.typing import ResponseReturnValue

from app.domain.study.definition import Study

# The value of `do` with which the pane's script sends a form. Nothing is saved.
BUTTON = "preview"


def of_unsaved(
    slug: str, draft: Study, at: str | None, edit: Callable[[Study], Study]
) -> ResponseReturnValue:
    """The preview of the study as `edit` would leave it. `at` is the section's `preview`."""
    return "", 204
