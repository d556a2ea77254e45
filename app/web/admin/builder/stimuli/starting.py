"""A new study that starts from the researcher's own stimuli, with nothing of any paper."""

from collections.abc import Sequence

from flask import flash
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from app.domain.base import Refused
from app.usecases.authoring.naming import Naming, create_named
from app.usecases.authoring.stimuli.setting_up import empty_study, with_instructions
from app.usecases.authoring.stimuli.upload_reading import holds_stimuli, read_files
from app.web.admin.access import account_name
from app.web.admin.builder.stimuli.reviewing import go_to_review, source_of
from app.web.admin.replies import redirect_with
from app.web.admin.uploads import supplied
from app.web.http.context import installation

_CREATED = "The study is created, as a draft. Its consent text and instructions are placeholders."


def is_for_stimuli(uploads: Sequence[FileStorage], is_chosen: bool) -> bool:
    """Whether the form for a new study asks for this start, by its choice or by what its file holds."""
    if is_chosen or not uploads:
        return is_chosen
    found = holds_stimuli(supplied(uploads[0]))
    uploads[0].stream.seek(0)
    return found


def start_with_stimuli(naming: Naming, uploads: Sequence[FileStorage]) -> ResponseReturnValue:
    """Creates the study, unless the upload is faulty, and goes on to its stimuli."""
    files = [supplied(upload) for upload in uploads]
    try:
        read = read_files(files) if files else None
    except Refused as refusal:
        raise Refused.at("file", str(refusal)) from None
    study = with_instructions(empty_study(installation()), read.stimuli if read else ())
    slug = create_named(installation(), study, naming, account_name())
    if not read:
        return redirect_with(_CREATED, "admin.stimuli.list.page", slug=slug)
    flash(_CREATED)
    return go_to_review(slug, source_of(files), read)
