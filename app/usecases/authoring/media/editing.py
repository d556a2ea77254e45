"""What the builder does with a draft's media: list, upload, replace and remove them, and set the look."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.media.colours import read_colour
from app.domain.media.formats import format_of
from app.domain.media.names import Names, matching, name_fault, stored_name_of, tidied
from app.domain.media.references import markdown_for
from app.domain.study.definition import Study
from app.domain.study.media import missing_names, places_of, references
from app.storage.queries import media
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.free_names import first_free
from app.usecases.authoring.media.checking import check_count, check_total_size
from app.usecases.authoring.media.intake import Supplied, taking_in, total_size
from app.usecases.installation import Installation


class ListedFile(NamedTuple):
    """A file that a draft has or uses. One that is missing has no `stored` name."""

    name: str
    stored: str | None
    size: int
    places: list[str]

    @property
    def markdown(self) -> str:
        return markdown_for(self.name)

    @property
    def is_picture(self) -> bool:
        return self.stored is not None and format_of(self.stored).kind == "picture"


def listed_files(installation: Installation, draft: Study) -> list[ListedFile]:
    """The missing files, and then the others."""
    places: dict[str, list[str]] = {}
    present = Names(draft.media)
    used = references(draft)
    for reference, place in zip(used, places_of(draft, used), strict=True):
        name = present.find(reference.name) or reference.name
        places.setdefault(name, []).append(place)
    with installation.db.read() as db:
        sizes = {name: row.size for name, row in media.named(db, set(draft.media.values())).items()}
    files = [ListedFile(name, None, 0, places[name]) for name in missing_names(draft)]
    for name, stored in draft.media.items():
        files.append(ListedFile(name, stored, sizes.get(stored, 0), places.get(name, [])))
    return files


def upload(installation: Installation, slug: str, who: str, files: Sequence[Supplied]) -> list[str]:
    """Adds files under their own names, all or none. Gives the names of those that replace another."""
    check_count(len(files))
    draft = draft_of(installation, slug)
    known = [*draft.media, *missing_names(draft)]
    named: dict[str, Supplied] = {}
    for file in files:
        name = _name_for(file, known)
        if matching(name, named):
            raise Refused(f"Two of these files are called {name}. Rename one.")
        named[name] = file
    _put(installation, slug, who, named)
    return [name for name in named if name in draft.media]


def add(installation: Installation, slug: str, who: str, file: Supplied) -> str:
    """Adds a file and replaces none. Gives its name, which has a number if its own was taken."""
    taken = draft_of(installation, slug).media
    stem, ending = posixpath.splitext(posixpath.basename(tidied(file.label)))
    name = first_free(stem, "-", lambda stem: bool(matching(stem + ending, taken))) + ending
    _put(installation, slug, who, {name: file})
    return name


def replace(installation: Installation, slug: str, who: str, name: str, file: Supplied) -> None:
    """Puts a file under this name, whatever it is called itself."""
    _put(installation, slug, who, {tidied(name): file})


def remove(installation: Installation, slug: str, who: str, name: str) -> None:
    def without_file(draft: Study) -> Study:
        is_logo = draft.logo is not None and matching(draft.logo, draft.media) == name
        others = {other: stored for other, stored in draft.media.items() if other != name}
        return draft.but(media=others, logo=None if is_logo else draft.logo)

    revise(installation, slug, who, f"Removed the media file {name}", without_file)


def set_look(installation: Installation, slug: str, who: str, logo: str, accent: str) -> None:
    """Sets the logo and the accent colour. Either may be empty."""
    try:
        colour = read_colour(accent) if accent.strip() else None
    except ValueError:
        raise Refused.at("accent", "Write the colour as six hexadecimal digits, like #00695c.") from None

    def with_look(draft: Study) -> Study:
        if logo and logo != draft.logo:
            stored = stored_name_of(logo, draft.media)
            if not stored or format_of(stored).kind != "picture":
                raise Refused.at("logo", "Choose one of the study's pictures.")
        return draft.but(logo=tidied(logo) or None, accent=colour)

    revise(installation, slug, who, "Edited the draft: Logo and colour", with_look)


def _name_for(file: Supplied, known: Sequence[str]) -> str:
    """A browser sends no folder. So `cat.png` is taken for `img/cat.png`, if the draft has just one such."""
    name = posixpath.basename(tidied(file.label))
    if same := matching(name, known):
        return same
    in_folders = [other for other in known if matching(name, [posixpath.basename(other)])]
    if len(in_folders) > 1:
        raise Refused(
            f"{name} could be {in_folders[0]} or {in_folders[1]}. Upload it in that file's own row."
        )
    return in_folders[0] if in_folders else name


def _put(installation: Installation, slug: str, who: str, files: dict[str, Supplied]) -> None:
    for name in files:
        if fault := name_fault(name):
            raise Refused(f"“{name}” cannot be used: {fault}.")
    with taking_in(installation) as intake:
        new = intake.store(files, beside=draft_of(installation, slug).media)

        def with_files(draft: Study) -> Study:
            # Someone else may have added files meanwhile.
            together = dict(sorted((draft.media | new).items()))
            check_count(len(together))
            check_total_size(total_size(installation, together))
            return draft.but(media=together)

        what = next(iter(files)) if len(files) == 1 else f"{len(files)} media files"
        revise(installation, slug, who, f"Uploaded {what}", with_files)
