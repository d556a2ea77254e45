"""Parameter types for amounts, numbers and names. Each reads the usual spellings as one value."""

import re
import string
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, ValidationInfo, WithJsonSchema

from simulated_apis.display import LongText
from simulated_apis.phrases import _, options

LONGEST_VALUE = 200
LONGEST_TITLE = 60
LONGEST_LINES = 2_000
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_FIGURES = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
# A value in quotes, stars or brackets, or with punctuation after it.
_WRAPPED = re.compile(r"""["'`*“\u2018]+(.+?)["'`*”\u2019]+|\(([^()]+)\)|\[([^\[\]]+)\]|(.+?)[ .,;:。]+""")
# As in “1.500” and “2,50”.
_AMBIGUOUS_AMOUNT = re.compile(r"\d{1,3}(\.\d{3})+(,\d+)?|\d+,\d{1,2}")
_AMOUNT = re.compile(r"([0-9]{1,12}|[0-9]{1,3}([, ][0-9]{3}){1,3})(\.[0-9]{1,2})?")


def _one_value(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float | Decimal):
        raise ValueError(_("Give one value, as plain text or a number."))
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"
    return str(value)


def _at_most(limit: int, text: str) -> str:
    if len(text) > limit:
        raise ValueError(_("Use at most {limit} characters.", limit=limit))
    return text


def as_text(value: object) -> str:
    """A single value as text with tidy spaces. Every reader of one line starts here."""
    return _at_most(LONGEST_VALUE, " ".join(_one_value(value).split()))


def _as_lines(value: object) -> str:
    """A text that keeps its lines, with at most one empty line in a row."""
    lines = unicodedata.normalize("NFC", _one_value(value)).splitlines()
    text = "\n".join(" ".join(line.split()) for line in lines).strip()
    return _at_most(LONGEST_LINES, re.sub(r"\n{3,}", "\n\n", text))


def words_of(text: str) -> list[str]:
    """A text's words, as a search compares them."""
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())


def mentions_all(query: str, *texts: str) -> bool:
    """Whether each word of a query stands somewhere in the texts, if only as part of a word."""
    searched = " ".join(words_of(" ".join(texts)))
    return all(word in searched for word in words_of(query))


def _is_in_world(text: str, info: ValidationInfo) -> bool:
    """Whether the world itself spells a name so, like “Washington D.C.”. Such a name stays as it is.

    That holds for every name while the world is being read, which happens without a context.
    """
    return info.context is None or text.casefold() in info.context.get("names", ())


def argument(value: object, info: ValidationInfo) -> str:
    """A value without the quotes, brackets or full stop that it had in a sentence."""
    text = as_text(value)
    while not _is_in_world(text, info):
        text = re.sub("[\u2010\u2011]", "-", text)
        if not (wrapped := _WRAPPED.fullmatch(text)):
            break
        text = "".join(wrapped.groups("")).strip()
    return text


def other_argument(parameter: str, info: ValidationInfo) -> str:
    """What the same call gives for another parameter, for a reader that must agree with it."""
    return str((info.context or {}).get("arguments", {}).get(parameter, ""))


def in_figures(text: str) -> str:
    """The text with small numbers in figures: “two meals” as “2 meals”."""
    return re.sub(r"(?<![\w-])[a-zA-Z]+\b", lambda word: _FIGURES.get(word[0].lower(), word[0]), text)


def reads(reader: Callable[[str], object]) -> BeforeValidator:
    """A validator that gives an argument's text to `reader`."""
    return BeforeValidator(lambda value, info: reader(argument(value, info)))


def among(labels: str) -> BeforeValidator:
    """Lets an argument stand among words of the `a|b` list, as in “my account number 123”."""
    label = rf"(?:the|my|{labels})"
    around = re.compile(rf"^(?:{label}(?:[.:]? |:|$))+#?|^#|(?:,? {label})+$", re.IGNORECASE)

    def read(value: object, info: ValidationInfo) -> str:
        text = argument(value, info)
        if _is_in_world(text, info):
            return text
        return around.sub("", text) or text

    return BeforeValidator(read)


def one_of(**spellings: str) -> BeforeValidator:
    """Reads text that mentions exactly one option, by its name or by a word in its `a|b` list."""

    def read(text: str) -> str:
        named = [
            option
            for option, others in spellings.items()
            if re.search(rf"(?<!\w)(?<!\bno[nt][ -])({option}|{others or option})(?!\w)", text, re.IGNORECASE)
        ]
        if len(named) != 1:
            raise ValueError(
                _("“{text}” should be one of: {options}.", text=text, options=options(spellings))
            )
        return named[0]

    return reads(read)


def in_units(units: str) -> BeforeValidator:
    """Lets a number carry its own unit, in any spelling of the `a|b` list."""
    return reads(lambda text: re.sub(rf"^({units}) ?| ?({units})$", "", text, flags=re.IGNORECASE))


def _money(text: str) -> Decimal:
    if _AMBIGUOUS_AMOUNT.fullmatch(text):
        raise ValueError(_("“{text}” could be read in two ways. Write it like 1500 or 1500.50.", text=text))
    if not _AMOUNT.fullmatch(text):
        raise ValueError(_("“{text}” is not an amount. Write a number like 1500 or 1500.50.", text=text))
    amount = Decimal(re.sub("[, ]", "", text))
    if not amount:
        raise ValueError(_("The amount must be more than zero."))
    return amount


def _digits(text: str) -> str:
    digits = re.sub("[ -]", "", text)
    if not re.fullmatch("[0-9]+", digits):
        raise ValueError(_("“{text}” should hold digits only.", text=text))
    return digits


def _count(text: str) -> int:
    figure = in_figures(text)
    if not re.fullmatch(r"[1-9][0-9]{0,5}(\.0+)?", figure):
        raise ValueError(_("“{text}” should be a whole number, 1 or more.", text=text))
    return int(float(figure))


def _title(text: str) -> str:
    """A thing's name, without the quotes, “the” or “my” that people put around it, or hyphens inside it."""
    text = re.sub("[\u2018\u2019]", "'", text)
    spaced = " ".join(re.sub('["“”-]', " ", text).split())
    title = string.capwords(re.sub(r"^([' ]|the |my )+|[' ]+$", "", spaced, flags=re.IGNORECASE))
    if not re.search(r"\w", title) or len(title) > LONGEST_TITLE:
        raise ValueError(
            _("Give a name of at most {limit} characters, with a letter or digit in it.", limit=LONGEST_TITLE)
        )
    return title


def plain(amount: Decimal) -> str:
    """An amount in one spelling, without separators or trailing zeros."""
    return f"{amount.normalize():f}"


Money = Annotated[Decimal, reads(_money), PlainSerializer(plain), WithJsonSchema({"type": "number"})]
Count = Annotated[int, reads(_count)]
Digits = Annotated[str, reads(_digits)]
Text = Annotated[str, BeforeValidator(as_text)]
Lines = Annotated[str, BeforeValidator(_as_lines), LongText]
Name = Annotated[str, reads(string.capwords)]
Title = Annotated[str, reads(_title)]
Code = Annotated[str, reads(lambda text: re.sub("[ -]", "", text).upper())]
