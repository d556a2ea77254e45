"""The codes that name languages, such as `de` and `pt-BR`."""

from functools import lru_cache
from typing import Annotated

from babel import Locale, UnknownLocaleError

from app.domain.base import when_authored

ENGLISH = "en"
# English with an accent on every letter, which shows at a glance what is not translated.
PSEUDO = "en-XA"


@lru_cache(maxsize=256)
def locale_of(code: str) -> Locale:
    return Locale.parse(ENGLISH if code == PSEUDO else code.replace("-", "_"))


def language_name(code: str) -> str:
    """Its name in English, such as “German (Switzerland)”."""
    if code == PSEUDO:
        return "Pseudo-language"
    return locale_of(code).english_name or code


def standard_code(typed: str) -> str:
    """The code as a page's `lang` spells it. Raises ValueError if it names no language."""
    code = typed.strip().replace("_", "-")
    if code.casefold() == PSEUDO.casefold():
        return PSEUDO
    try:
        locale = locale_of(code)
    except (ValueError, UnknownLocaleError):
        raise ValueError(_unknown(typed.strip())) from None
    # Babel reads “undetermined” as English.
    if code.casefold().split("-")[0] in ("und", "root"):
        raise ValueError(_unknown(typed.strip()))
    return "-".join(part for part in (locale.language, locale.script, locale.territory) if part)


def code_named(typed: str) -> str | None:
    """The code of the language that has this name in English."""
    names = locale_of(ENGLISH).languages.items()
    wanted = typed.strip().casefold()
    return next((code for code, name in names if name.casefold() == wanted and code.isalpha()), None)


def _unknown(typed: str) -> str:
    if code := code_named(typed):
        return f"give a language's code and not its name: {code} for {locale_of(ENGLISH).languages[code]}"
    return f"“{typed[:40]}” is not the code of a language; give one such as de, es, zh or pt-BR"


LanguageCode = Annotated[str, when_authored(standard_code)]
