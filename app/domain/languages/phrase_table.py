"""Phrases as a table for a spreadsheet: a row for each phrase, or for each plural form of one."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.languages.catalogues import Wording, example_counts, wordings
from app.domain.languages.own_phrases import OwnWords, check_form, check_words, wording_of
from app.domain.languages.translator import Translator
from app.domain.tables.formatting import escape
from app.domain.tables.rows import SuppliedTable, TableRow, header_name, read_rows

_COLUMNS = {
    "phrase": "phrase",
    "english": "phrase",
    "form": "form",
    "translation": "translation",
    "replacement": "translation",
}
_PLAIN_MARKS = str.maketrans(
    {
        "“": '"',
        "”": '"',
        "\N{RIGHT SINGLE QUOTATION MARK}": "'",
        "\N{LEFT SINGLE QUOTATION MARK}": "'",
        "\N{ZERO WIDTH SPACE}": "",
    }
)
# What a spreadsheet leaves of the letters that its encoding lacks.
_LOST_LETTERS = re.compile(r"\?\?\?|^\?\?$|[A-Za-z]\?[a-z]|\ufffd")


class Form(NamedTuple):
    """A phrase, or one plural form of it, with its present words."""

    name: str
    english: str
    # Some counts that take this form.
    counts: list[int]
    words: str | None

    @property
    def note(self) -> str:
        if not self.counts:
            return ""
        more = ", …" if len(self.counts) > 3 else ""
        return f"For a count of {', '.join(map(str, self.counts))}{more}: “{self.english}”"


def forms_of(wording: Wording, translator: Translator) -> list[Form]:
    """One form without a name, or else the plural forms of the translator's language."""
    if not wording.plural:
        return [Form("", wording.english, [], translator.words_for(wording.english))]
    forms = []
    for name, counts in example_counts(translator.locale).items():
        english = wording.english if counts == [1] else wording.plural
        forms.append(Form(name, english, counts, translator.words_for(wording.english, counts[-1])))
    return forms


def changes_anything(english: str, words: OwnWords, translator: Translator) -> bool:
    """Whether these words differ from those that the translator has for the phrase."""
    for form in forms_of(wordings()[english], translator):
        new = words if isinstance(words, str) else words.get(form.name) or words.get("other")
        present = form.words or (form.english if translator.locale.language == "en" else None)
        if new and new != present:
            return True
    return False


def read_phrases(name: str, table: SuppliedTable) -> dict[str, OwnWords]:
    """The words that a table gives, by phrase. A row with no translation is passed over."""
    found: dict[str, dict[str, str]] = {}
    try:
        for line, phrase, form, words in _entries(read_rows(table, _likeness)):
            try:
                _add(found, phrase, form.casefold(), words)
            except ValueError as fault:
                raise Refused(f"row {line}: {fault}") from None
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None
    return {english: forms.get("") or forms for english, forms in found.items()}


def _add(found: dict[str, dict[str, str]], phrase: str, form: str, words: str) -> None:
    if not phrase:
        raise ValueError("this translation has no phrase beside it")
    wording = wordings().get(phrase) or wording_of(_by_plain_spelling().get(_plain(phrase), phrase))
    if form:
        check_form(wording, form)
    if "\n" in words:
        raise ValueError("the translation has a line break, or a quotation mark that is left open")
    if _LOST_LETTERS.search(words):
        raise ValueError(f"letters were lost in “{words[:60]}”; save the table as “CSV UTF-8” or as .xlsx")
    check_words(wording, words)
    forms = found.setdefault(wording.english, {})
    if forms.setdefault(form, words) != words:
        raise ValueError(f"an earlier row has other words for “{wording.english}”")
    if "" in forms and len(forms) > 1:
        raise ValueError(f"each row for “{wording.english}” needs its plural form in the column form")


def _entries(rows: list[TableRow]) -> Iterator[tuple[int, str, str, str]]:
    """The line, phrase, form and translation of each row that has a translation."""
    start = next((index for index, (_line, cells) in enumerate(rows) if _is_header(cells)), None)
    if start is None:
        raise Refused("the table needs a row that names the columns phrase and translation")
    header = rows[start][1]
    names = _column_names(header)
    for name in ("phrase", "form", "translation"):
        if names.count(name) > 1:
            raise Refused(f"row {rows[start][0]}: two columns hold the {name}; delete one")
    for line, cells in rows[start + 1 :]:
        if any(cells[len(header) :]):
            raise Refused(
                f"row {line}: it has more cells than the header; put quotes around text with commas"
            )
        row = dict(zip(names, map(_as_typed, cells), strict=False))
        if row.get("translation") and not _is_header(cells):
            yield line, row.get("phrase", ""), row.get("form", ""), row["translation"]


def _column_names(cells: list[str]) -> list[str]:
    return [_COLUMNS.get(header_name(cell), "") for cell in cells]


def _is_header(cells: list[str]) -> bool:
    return {"phrase", "translation"} <= set(_column_names(cells))


def _likeness(rows: list[TableRow]) -> int:
    return any(_is_header(cells) for _line, cells in rows)


def _as_typed(cell: str) -> str:
    """A cell without the apostrophe that keeps a spreadsheet from running it."""
    text = cell[1:] if cell.startswith("'") and escape(cell[1:]) == cell else cell
    return unicodedata.normalize("NFC", text)


def _plain(phrase: str) -> str:
    """The phrase without what editors change by themselves: spaces, quotation marks and an ellipsis."""
    return " ".join(unicodedata.normalize("NFKC", phrase).translate(_PLAIN_MARKS).split())


@cache
def _by_plain_spelling() -> dict[str, str]:
    return {_plain(english): english for english in wordings()}
