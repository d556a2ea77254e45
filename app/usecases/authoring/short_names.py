"""Short names for the export, made from a researcher's own words."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator

from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.tables.rows import header_name
from app.export.layout import clashing_column, file_with_column
from app.usecases.authoring.free_names import first_free

_MOST_CHARACTERS = 24


def level_names(labels: Iterable[str], taken: Iterable[str]) -> Iterator[str]:
    """One for each label, in any script. Advice is filed by a looser spelling, in which they differ too."""
    spellings = set(map(header_name, taken))
    for label in labels:
        letters = "".join(sign if unicodedata.category(sign)[0] in "LNM" else " " for sign in label.lower())
        stem = _shortened(letters.split())
        name = first_free(
            stem if stem[:1].isalnum() else "level", "_", lambda one: header_name(one) in spellings
        )
        spellings.add(header_name(name))
        yield name


def factor_name(words: str, study: Study, taken: Collection[str]) -> str:
    def is_taken(name: str) -> bool:
        if name in taken or name in study.factor:
            return name in taken
        trial = study.but(factors=(*study.factors, Factor(name=name, levels={"a": {}, "b": {}})))
        return clashing_column(trial) is not None and clashing_column(study) is None

    name = _in_ascii(words, "factor")
    return first_free(f"{name}_factor" if name not in taken and is_taken(name) else name, "_", is_taken)


def column_name(words: str, otherwise: str, is_taken: Callable[[str], bool]) -> str:
    """The id of an item, a scale or a questionnaire. `otherwise` stands in for words in another script."""
    return first_free(_in_ascii(words, otherwise), "_", is_taken)


def is_used_in(study: Study, name: str) -> bool:
    """Whether a new item or scale of this name would clash with something."""
    return name in study.item or file_with_column(study, name) is not None


def _in_ascii(words: str, otherwise: str) -> str:
    plain = unicodedata.normalize("NFKD", words.casefold()).encode("ascii", "ignore").decode()
    name = _shortened(re.findall("[a-z0-9]+", plain.replace("'", "")))
    return name if name[:1].isalpha() else f"{otherwise}_{name}".rstrip("_")


def _shortened(words: list[str]) -> str:
    """As many whole words as fit."""
    starts = itertools.accumulate(words[:_MOST_CHARACTERS], lambda name, word: f"{name}_{word}")
    fitting = [name for name in starts if len(name) <= _MOST_CHARACTERS]
    return fitting[-1] if fitting else "".join(words[:1])[:_MOST_CHARACTERS]
