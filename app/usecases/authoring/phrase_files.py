"""Reads the tables of phrases that a study file names, for the study or for a level."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.languages import LanguageCode, OwnPhrases
from app.domain.languages.codes import ENGLISH
from app.domain.languages.phrase_table import changes_anything, read_phrases
from app.domain.languages.translator import Translator
from app.table_files import read_table
from app.usecases.authoring.documents import MAX_BYTES, Document

_WORDS_SO_FAR = TypeAdapter(tuple[LanguageCode, OwnPhrases])


def fill_in_phrases(document: Document, locate: Callable[[str], Path]) -> None:
    """Puts each table's phrases in the place of its name. `locate` finds a file, or raises `Refused`.

    Rows that change nothing are left out, so that one level's whole table hides no other's few phrases.
    """
    study = document.data
    tables: dict[str, OwnPhrases] = {}
    for holder, location in _named_tables(study):
        key = str(location[-1])
        name = holder[key]
        try:
            if name not in tables:
                tables[name] = _read(name, locate(name))
        except Refused as faulty:
            raise document.fault(location, str(faulty)) from None
        before = _translator(
            study.get("language", ENGLISH), {} if holder is study else study.get("phrases", {})
        )
        holder[key] = {
            english: words
            for english, words in tables[name].items()
            if changes_anything(english, words, before)
        }


def _read(name: str, file: Path) -> OwnPhrases:
    with file.open("rb") as opened:
        return read_phrases(name, read_table(name, opened, MAX_BYTES))


def _named_tables(study: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Location]]:
    """Where a name stands for phrases in a study's data, which has not been validated yet."""
    if isinstance(study.get("phrases"), str):
        yield study, ("phrases",)
    factors = study.get("factors")
    for index, factor in enumerate(factors if isinstance(factors, list) else []):
        by_level = factor.get("phrases") if isinstance(factor, dict) else None
        if isinstance(by_level, dict):
            for level, given in by_level.items():
                if isinstance(given, str):
                    yield by_level, ("factors", index, "phrases", level)


def _translator(language: object, phrases: object) -> Translator:
    try:
        code, replaced = _WORDS_SO_FAR.validate_python((language, phrases))
    except ValidationError:
        # Validating the study refuses these, with their lines.
        return Translator(ENGLISH)
    return Translator(code, [replaced])
