"""Turns a participant's page into markup for paper: with nothing that runs, sends, loads or hides.

Only the attributes named here are kept, so a new one in a template cannot make the file reach a network.
"""

from collections.abc import Callable, Mapping
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple

# The caller puts a screen's number here, which keeps the ids of its fields apart from other screens'.
ID_PREFIX = "\x00"
# Stands around the stored name of a picture, which the caller puts in. Neither sign gets through in a text.
PICTURE_MARK = "\x01"
_VOID = {"input", "img", "br", "hr", "wbr", "col"}
_RENAMED = {"main": "div", "form": "div", "header": "div", "nav": "div", "select": "span", "option": "span"}
_KEPT = {
    *("class", "lang", "dir", "type", "checked", "disabled", "colspan", "rowspan", "scope", "start", "rows"),
    *("min", "max", "placeholder", "aria-hidden", "aria-label"),
    *("data-run-view", "data-changes", "data-other-text"),
}
_FIELDS = ("input", "textarea")
_NO_MARKS = str.maketrans("", "", ID_PREFIX + PICTURE_MARK)


class Flat(NamedTuple):
    html: str
    # By their ids: the side panels and the debriefing, which many screens share.
    apart: dict[str, str]
    # The values of the buttons that open a form.
    openers: list[str]


class _Open(NamedTuple):
    """An element that has begun. `into` takes its contents, and is None if they are left out."""

    tag: str
    end: str
    into: list[str] | None
    # Of its children, only the summary is kept.
    is_folded: bool = False


def flattened(
    page: str, censor: Callable[[str], str], is_unfolded: bool = False, since: str = "<main"
) -> Flat:
    """A page from the tag `since` to the end of its main part."""
    reader = _Flattener(censor, is_unfolded)
    reader.feed(page[page.index(since) : page.rindex("</main>")] + "</main>")
    reader.close()
    apart = {name: "".join(parts) for name, parts in reader.apart.items()}
    return Flat("".join(reader.main), apart, reader.openers)


class _Flattener(HTMLParser):
    def __init__(self, censor: Callable[[str], str], is_unfolded: bool) -> None:
        super().__init__()
        self._censor, self._is_unfolded = censor, is_unfolded
        self.main: list[str] = []
        self.apart: dict[str, list[str]] = {}
        self.openers: list[str] = []
        self._open = [_Open("", "", self.main)]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if given.get("name") == "open" and "disabled" not in given:
            self.openers.append(given["value"])
        parent, classes = self._open[-1], given.get("class", "").split()
        into = parent.into
        if _is_unseen(tag, given) or (parent.is_folded and tag != "summary"):
            into = None
        if into is not None and tag in ("img", "audio", "video"):
            into.append(self._media(tag, given))
            into = None
        if into is not None and ("sheet" in classes or given.get("id") == "debrief"):
            into = self.apart[given["id"]] = []
        is_folded = tag == "details" and self._stays_folded(given.get("id", ""), classes)
        if into is not None:
            into.append(self._start(tag, given, is_folded))
        if tag not in _VOID:
            self._open.append(_Open(tag, f"</{_RENAMED.get(tag, tag)}>", into, is_folded))

    def handle_endtag(self, tag: str) -> None:
        if not any(element.tag == tag for element in self._open):
            return
        while True:
            element = self._open.pop()
            if element.into is not None:
                element.into.append(element.end)
            if element.tag == tag:
                return

    def handle_data(self, data: str) -> None:
        if (into := self._open[-1].into) is not None:
            into.append(self._text(data))

    def _text(self, text: str) -> str:
        return escape(self._censor(text.translate(_NO_MARKS)))

    def _stays_folded(self, name: str, classes: list[str]) -> bool:
        """What these hold is printed elsewhere, or is only a list of buttons."""
        return name == "instructions" or "menu" in classes or ("earlier" in classes and not self._is_unfolded)

    def _start(self, tag: str, given: Mapping[str, str], is_folded: bool) -> str:
        kept = {name: self._text(value) for name, value in given.items() if name in _KEPT}
        if tag in _RENAMED:
            kept["class"] = f"was-{tag} {kept.get('class', '')}".strip()
            kept.pop("aria-label", None)
        if tag == "details" and not is_folded:
            kept["open"] = ""
        if tag in _FIELDS and "id" in given:
            kept["id"] = ID_PREFIX + self._text(given["id"])
        if tag == "label" and "for" in given:
            kept["for"] = ID_PREFIX + self._text(given["for"])
        if tag in ("input", "progress") and "value" in given and given.get("type") != "radio":
            kept["value"] = self._text(given["value"])
        address = given.get("href", "")
        if address.startswith(("https://", "http://", "mailto:")) and self._censor(address) == address:
            kept["href"] = self._text(address)
        attributes = "".join(f' {name}="{value}"' for name, value in kept.items())
        return f"<{_RENAMED.get(tag, tag)}{attributes}>"

    def _media(self, tag: str, given: Mapping[str, str]) -> str:
        words, source = self._text(given.get("alt") or given.get("aria-label", "")), given.get("src", "")
        if tag == "img" and source.startswith("/media/"):
            name, kind = self._text(source.removeprefix("/media/")), self._text(given.get("class", ""))
            return PICTURE_MARK + "\t".join((name, kind, " ".join(words.split()))) + PICTURE_MARK
        noun = {"img": "A picture from the web", "audio": "Audio", "video": "Video"}[tag]
        return f'<span class="not-printed">{noun}{": " if words else ""}{words}</span>'


def _is_unseen(tag: str, given: Mapping[str, str]) -> bool:
    """Whether someone whose browser runs scripts does not see it."""
    if tag in ("script", "style", "noscript", "template") or given.get("type") == "hidden":
        return True
    return "hidden" in given or "data-fallback" in given or "popovertargetaction" in given
