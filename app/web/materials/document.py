"""Puts `materials.html` together: one file with its styles and pictures, and no script."""

import base64
import re

from flask import Flask, render_template
from markupsafe import Markup

from app.domain.media.formats import format_of, is_stored_name
from app.paths import data_folder
from app.usecases.installation import Installation
from app.usecases.materials.edition import Edition
from app.usecases.materials.pages import Excerpt
from app.web.http.media_files import accent_styles
from app.web.materials.book import Book, Printed, check_size
from app.web.materials.contents import Contents
from app.web.materials.flattening import ID_PREFIX, PICTURE_MARK

_STYLESHEETS = ("base", "forms", "media", "trial", "plan", "questions", "run_steps", "judging", "materials")
# A larger picture is printed once, and later screens refer to it.
_MOST_BYTES_REPEATED = 100_000
_PICTURE = re.compile(f"{PICTURE_MARK}(.*?)\t(.*?)\t(.*?){PICTURE_MARK}")


def materials_html(app: Flask, installation: Installation, edition: Edition, excerpt: Excerpt) -> str:
    """It asks no model, and writes nothing to the database."""
    study = edition.study
    # The templates need a request. None is sent, and a break's link shows this address.
    with app.test_request_context(base_url="https://this-study.example"):
        book = Book(installation.worlds, study, excerpt)
        styles = [(data_folder("static") / f"{name}.css").read_text("utf-8") for name in _STYLESHEETS]
        if study.accent:
            styles.append(accent_styles(study.accent))
        return render_template(
            "materials/materials.html",
            edition=edition,
            excerpt=excerpt,
            book=book,
            censor=book.censor,
            contents=Contents(book),
            styles=Markup("\n".join(styles)),
            finished=_Finishing(installation, edition).finished,
        )


class _Finishing:
    """Puts the pictures into screens, in the order in which those are printed."""

    def __init__(self, installation: Installation, edition: Edition) -> None:
        self._installation, self._edition = installation, edition
        # By each picture's stored name: its address with the content, and the first screen that has it.
        self._pictures: dict[str, tuple[str, int]] = {}
        self._size = 0

    def finished(self, screen: Printed) -> Markup:
        html = screen.html.replace(ID_PREFIX, f"s{screen.number}-")
        html = _PICTURE.sub(lambda found: self._picture(screen.number, *found.groups()), html)
        self._size += len(html)
        check_size(self._size)
        return Markup(html)

    def _picture(self, number: int, name: str, kind: str, words: str) -> str:
        """`kind` and `words` are escaped already."""
        if name not in self._pictures:
            self._pictures[name] = self._address(name), number
        address, first = self._pictures[name]
        if not address:
            return f'<span class="not-printed">A picture that is missing: {words}</span>'
        if first != number and len(address) > _MOST_BYTES_REPEATED:
            return f'<span class="not-printed">The picture of screen {first}: {words}</span>'
        return f'<img class="{kind}" src="{address}" alt="{words}">'

    def _address(self, name: str) -> str:
        """A text can name any address on the server, but only the study's own files are printed."""
        if not (is_stored_name(name) and name in self._edition.study.media.values()):
            return ""
        content = self._edition.content_of(self._installation, name)
        if not content:
            return ""
        return f"data:{format_of(name).media_type};base64,{base64.b64encode(content).decode()}"
