"""Draws a questionnaire's items, each with the template of its kind."""

import re
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from app.domain.base import Same
from app.domain.languages.translator import Translator
from app.domain.participation.answering import is_new, receipt
from app.domain.participation.asking import Asking
from app.domain.phrases import Phrase
from app.domain.piping import Piped
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.presentation import shown_name
from app.web.fields import CHOSEN, TYPED, Control, Field
from app.web.http.language import translated, translator
from app.web.http.markup import inline_markdown, macros_of, markdown
from app.web.http.media_tags import page_media

# An empty line, or a further line that begins a list.
_SEVERAL_BLOCKS = re.compile(r"\n\s*\n|\n *([-*+]|1[.)]) ")
_NO_EMPHASIS = re.compile(
    r"""
      (?<=[\d)]) \*+ (?=[\d(])                      # 2*3*4
    | (?<=[\dA-Za-zÀ-ž]) \* (?=[\dA-Za-zÀ-ž])       # Kolleg*innen. Chinese has no spaces around emphasis.
    | (?<=\() \*+ (?=\))                            # (*)
    | (?<!\\) _{3,}                                 # I feel ___, since ___.
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class ItemView:
    """An item, with what the page's form holds and what is wrong with its answer."""

    item: Item
    values: Mapping[str, str]
    error: str

    def field(self, control: Control, options: Iterable[tuple[object, str]] = (), help: str = "") -> Field:
        """The item as one field. `options` has each one's value and label."""
        drawn = [(str(value), self.label(label)) for value, label in options]
        # A drop-down's options can hold only text.
        offered = [(value, label.striptags() if control == "select" else label) for value, label in drawn]
        return Field(
            name=(TYPED if control in ("line", "paragraph") else CHOSEN) + self.item.id,
            label=self._text(),
            control=control,
            value=self.values.get(self.item.id, ""),
            error=self.error,
            help="" if help == self.error else help,
            required=self.item.required,
            options=offered,
            ends=[self.label(end) for end in self.item.labels] if control == "slider" else (),
        )

    def _text(self) -> Markup:
        text = self.item.text
        written = "x".join(text.pieces[::2]) if isinstance(text, Piped) else text
        if _SEVERAL_BLOCKS.search(written) and not isinstance(text, Phrase):
            return self.prose()
        return self.label(text)

    def prose(self) -> Markup:
        """The item's text, with its paragraphs and lists."""
        return Markup('<div class="prose">{}</div>').format(markdown(_guarded(self.item.text)))

    @staticmethod
    def label(text: str) -> Markup:
        """A researcher's line as Markdown. A phrase may quote a participant, so it stays text."""
        if isinstance(text, Phrase):
            return Markup.escape(translated(text))
        return inline_markdown(_guarded(text))


def _guarded(text: str) -> str:
    """The text with a backslash before each sign that only looks like Markdown. In code, that would show."""
    if "`" in text or not _NO_EMPHASIS.search(text):
        return text
    if isinstance(text, Piped):
        return Piped(
            tuple(piece if index % 2 else _guarded(piece) for index, piece in enumerate(text.pieces))
        )
    return _NO_EMPHASIS.sub(lambda signs: "".join(f"\\{sign}" for sign in signs[0]), text)


def draw_items(
    asking: Asking, values: Mapping[str, str], errors: Mapping[str, str], hint: str = ""
) -> Markup:
    """The items that are shown while the form holds these values. `hint` goes before the first new one."""
    drawn = []
    for item in asking.items(values):
        if values or errors:
            contents = _draw(ItemView(item, values, errors.get(item.id, "")))
        else:
            contents = draw_blank(item)
        if hint and is_new(asking, item, values):
            contents, hint = macros_of("participant/asking.html").hint(hint) + contents, ""
        drawn.append(_in_its_place(asking, item, contents))
    return Markup("").join(drawn)


def _in_its_place(asking: Asking, item: Item, contents: Markup) -> Markup:
    """On a page with follow-ups, each item stands in an element by which the script knows it."""
    if not asking.parents:
        return contents
    words = receipt(item) if item.id in asking.parents else ""
    place = macros_of("participant/asking.html").place
    placed: Markup = place(item.id, item.id in asking.followed, CHOSEN + shown_name(item.id), words, contents)
    return placed


def _draw(view: ItemView) -> Markup:
    drawn: Markup = macros_of(f"participant/items/{view.item.kind}.html").draw(view.item, view)
    return drawn


def draw_blank(item: Item) -> Markup:
    return _remembered_blank(Same(item), translator(), page_media())


@lru_cache(maxsize=1024)
def _remembered_blank(item: Same[Item], speaker: Translator, media: Hashable) -> Markup:
    return _draw(ItemView(item.value, {}, ""))
