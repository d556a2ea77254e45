"""The name of a new study, and the slug that is made from it."""

import re
import textwrap
import unicodedata
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.piping import pipes_in
from app.domain.study.definition import Study
from app.storage.queries import studies
from app.usecases.authoring.free_names import first_free
from app.usecases.authoring.studies import check_slug, create_study
from app.usecases.installation import Installation

MAX_NAME = 200
# Well within a slug's limit, so that a link stays short and has room for a number.
_MADE_SLUG_LENGTH = 40


class Naming(NamedTuple):
    """What a researcher calls a new study. Without a name it keeps its title, and without a slug gets one."""

    name: str
    slug: str


def checked_naming(installation: Installation, name: str, slug: str) -> Naming:
    """Refuses a faulty name or slug now, before any file is read."""
    if len(name) > MAX_NAME:
        raise Refused.at("name", f"A name can have up to {MAX_NAME} characters.")
    naming = Naming(" ".join(name.split()), slug.strip())
    if any(unicodedata.category(sign) == "Cc" for sign in naming.name):
        raise Refused.at("name", "The name holds an invisible control character. Please type it again.")
    if any(pipes_in(naming.name)):
        raise Refused.at("name", "A level or an answer cannot be filled in here. Please leave out the ${…}.")
    if naming.slug:
        check_slug(installation, naming.slug)
    return naming


def create_named(installation: Installation, study: Study, naming: Naming, who: str) -> str:
    """Creates the study under this name, and gives its slug."""
    study = study.but(title=naming.name or study.title)
    slug = naming.slug or free_slug(installation, study.title)
    create_study(installation, study, slug, who)
    return slug


def free_slug(installation: Installation, name: str) -> str:
    """A slug that reads like the name. If a study has it already, it ends in a number."""
    letters = unicodedata.normalize("NFKD", name[:MAX_NAME].casefold())
    plain = "".join(sign for sign in letters if not unicodedata.combining(sign))
    words = " ".join(re.findall(r"[a-z0-9]+", plain)) or "study"
    stem = textwrap.wrap(words, _MADE_SLUG_LENGTH)[0].strip().replace(" ", "-")
    with installation.db.read() as db:
        return first_free(stem, "-", lambda slug: studies.find(db, slug) is not None)
