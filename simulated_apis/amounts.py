"""Currencies, and amounts that carry a currency's sign, code or name."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationInfo

from simulated_apis.phrases import _
from simulated_apis.values import Money, argument, other_argument

CURRENCIES = {
    "USD": r"usd|(?:us ?)?\$(?:us\b)?|(?:(?:u\.?s\.?|united states|american) )?dollars?",
    "EUR": r"eur|€|(?:european )?euros?",
    "GBP": r"gbp|£|(?:(?:(?:great )?brit(?:ish|ain)|english|uk|gb) )?(?:pounds?(?: sterling)?|sterling)",
    "JPY": r"jpy|(?:jp)?[¥\uffe5]|円|(?:japanese )?yen",
}
_CURRENCY_PATTERNS = {
    code: re.compile(rf"(?<![a-z])(?:{spellings})(?![a-z])", re.IGNORECASE)
    for code, spellings in CURRENCIES.items()
}
_NUMBER_AMID_TEXT = re.compile(r"([^\d.+-]*(?:\.[^\d.+-]+)*)(\d(?:[\d,. ]*\d)?)(\D*)")
# The words that leave a currency what it is, unlike the first of “Canadian dollars”.
_NEUTRAL = re.compile(
    r"\b(the|my|our|your|some|in|into|with|using|for|from|of|to|buy|sell|pay|receive"
    r"|currency|account|balance|funds|cash)\b|[\d\W]",
    re.IGNORECASE,
)


def _take_currencies(text: str) -> tuple[set[str], str]:
    """The currencies that a text names, and the rest of the text."""
    named = set()
    for code, pattern in _CURRENCY_PATTERNS.items():
        text, count = pattern.subn(" ", text)
        if count:
            named.add(code)
    return named, text


def _only_currency(text: str) -> str | None:
    """The one currency that a text names, if it names nothing else."""
    named, rest = _take_currencies(text)
    return named.pop() if len(named) == 1 and not _NEUTRAL.sub("", rest) else None


def read_currency(value: object, info: ValidationInfo) -> str:
    text = argument(value, info)
    if code := _only_currency(text):
        return code
    raise ValueError(_("“{text}” should be one of: {options}.", text=text, options=list(CURRENCIES)))


def _number_alone(text: str, currency: str | None) -> str:
    """The number alone. A text that holds more than a number and a currency is left for `Money` to refuse."""
    match = _NUMBER_AMID_TEXT.fullmatch(text)
    if not match:
        return text
    before, number, after = match.groups()
    named, rest = _take_currencies(f"{before} {after}")
    if rest.strip(" ()"):
        return text
    if currency and (others := named - {currency}):
        raise ValueError(
            _(
                "“{text}” is in {other}, but this amount must be in {currency}.",
                text=text,
                other=min(others),
                currency=currency,
            )
        )
    return number


def in_currency(code: str) -> BeforeValidator:
    """Lets an amount name this currency, and no other."""
    return BeforeValidator(lambda value, info: _number_alone(argument(value, info), code))


def in_currency_of(parameter: str) -> BeforeValidator:
    """Lets an amount name the currency that another parameter of the call gives, and no other."""
    return BeforeValidator(
        lambda value, info: _number_alone(
            argument(value, info), _only_currency(other_argument(parameter, info))
        )
    )


Dollars = Annotated[Money, in_currency("USD"), Field(description="In US dollars")]
