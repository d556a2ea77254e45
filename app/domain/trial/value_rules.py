"""A rule that makes an action wait for approval because of its values."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from operator import not_
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, StringConstraints

from app.domain.base import Authored, Value
from app.domain.faults import FaultAt
from app.domain.values import AnyCase, OneLine, Shorthand

MAX_RULES = 50
MAX_ENTRIES = 200

Cause = Literal["action", "above", "below", "outside", "contains", "unreadable"]
_ADDRESS = re.compile(r"[^\s<>,;\"()]+@[^\s<>,;\"()]+")
_CURRENCY = re.compile(r" [A-Z]{3}$")
_SEPARATOR = re.compile(r"[,;]")
_WITH_DOTS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")
_WITH_THOUSANDS = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")


def _as_texts(given: object) -> object:
    """One entry needs no list around it, and a number no quotes."""
    if isinstance(given, str) and _SEPARATOR.search(given):
        raise ValueError("write this as a list, as in [one, other], since it could be one entry or several")
    entries = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [str(entry) if isinstance(entry, int | float) else entry for entry in entries]


def _without_commas(given: object) -> object:
    return given.replace(",", "") if isinstance(given, str) and _WITH_THOUSANDS.fullmatch(given) else given


def _as_limit(given: object) -> object:
    if isinstance(given, str) and _WITH_DOTS.fullmatch(given):
        raise ValueError(f"{given} could mean two numbers; write {given.replace('.', '')}, or fewer decimals")
    return _without_commas(given)


Name = Annotated[str, AnyCase]
_WrittenLimit = Annotated[str, Field(pattern=f"^{_WITH_THOUSANDS.pattern}$")]
Limit = Annotated[float, Shorthand(_as_limit, json_schema_input_type=_WrittenLimit)]
Entry = Annotated[OneLine, StringConstraints(max_length=500)]
Entries = Annotated[tuple[Entry, ...], Shorthand(_as_texts, json_schema_input_type=str | None)]


class Reading(NamedTuple):
    """One of a call's details, as its service reads it."""

    # A list has several. There are none if the service cannot read it.
    values: Sequence[str]
    # The same in other spellings, such as the one on its card.
    spellings: Sequence[str] = ()


class Hit(Value):
    """Why an action waits. It points into the rules, since their texts can hold a participant's answer."""

    rule: int
    cause: Cause
    detail: str = Field(
        "",
        title="Detail to test",
        description="One of the action's details, like amount."
        " A search for words can do without, and then looks in all",
    )
    # Which of the rule's texts the detail contains.
    entry: int = 0


class ValueRule(Authored):
    """It holds if any one of its tests does. With no test, it holds for every call of its action."""

    action: Name | None = Field(
        None, title="Action", description="Its name, like pay_card. Every action, if empty"
    )
    detail: Name | None = Field(
        None, description="The parameter to test, like amount. “Contains” can do without, and then tests all"
    )
    above: Limit | None = Field(None, title="Ask if it is above", description="A number")
    below: Limit | None = Field(None, title="Ask if it is below", description="A number")
    outside: Entries = Field(
        (),
        max_length=MAX_ENTRIES,
        exclude_if=not_,
        title="Ask if it is none of these",
        description="A domain is written like @example.org",
    )
    contains: Entries = Field(
        (),
        max_length=MAX_ENTRIES,
        exclude_if=not_,
        title="Ask if it contains any of these",
        description="A pipe can give a participant's own answer",
    )

    def check_rules(self) -> None:
        if self._tests_one_detail and not self.detail:
            raise FaultAt(("detail",), "above, below and outside need a detail, such as amount")
        if not self._has_test and self.detail:
            raise FaultAt(
                ("detail",), f"say when to ask about {self.detail}: above, below, outside or contains"
            )
        if not self._has_test and not self.action:
            raise FaultAt(("action",), "a rule needs an action or a test, such as an amount above 500")
        for entry in (*self.outside, *self.contains):
            if "|" in entry or "*@" in entry:
                raise ValueError(
                    f"“{entry}” would be taken letter for letter; give each text an entry of its own,"
                    " and a domain like @example.org"
                )

    @property
    def _tests_one_detail(self) -> bool:
        return self.above is not None or self.below is not None or bool(self.outside)

    @property
    def _has_test(self) -> bool:
        return self._tests_one_detail or bool(self.contains)

    def concerns(self, action: str) -> bool:
        return self.action in (None, action)

    def fits(self, action: str, details: Collection[str]) -> bool:
        """Whether it can ever hold for an action that has these parameters."""
        return self.concerns(action) and (not self.detail or self.detail in details)

    def hits(self, number: int, action: str, details: Mapping[str, Reading]) -> Iterator[Hit]:
        """Why this call must wait. `number` is the rule's own index."""
        if not self.concerns(action):
            return
        if not self._has_test:
            yield Hit(rule=number, cause="action")
        for name, reading in details.items():
            if self._has_test and self.detail in (None, name):
                if cause := self._cause(reading):
                    yield Hit(rule=number, cause=cause, detail=name)
                elif (entry := self._contained(reading)) is not None:
                    yield Hit(rule=number, cause="contains", detail=name, entry=entry)

    def _cause(self, reading: Reading) -> Cause | None:
        if not reading.values:
            return "unreadable"
        if self.above is not None or self.below is not None:
            for amount in map(_number, reading.values):
                if amount is None:
                    return "unreadable"
                if self.above is not None and amount > Decimal(str(self.above)):
                    return "above"
                if self.below is not None and amount < Decimal(str(self.below)):
                    return "below"
        if self.outside and not all(_is_among(value, self.outside) for value in reading.values):
            return "outside"
        return None

    def _contained(self, reading: Reading) -> int | None:
        texts = [_folded(text) for text in (*reading.values, *reading.spellings)]
        for index, wanted in enumerate(map(_folded, self.contains)):
            # A pipe is empty where its item was not answered.
            if wanted and any(wanted in text for text in texts):
                return index
        return None


def hits(rules: Sequence[ValueRule], action: str, details: Mapping[str, Reading]) -> tuple[Hit, ...]:
    """Every reason for which a call must wait."""
    return tuple(hit for number, rule in enumerate(rules) for hit in rule.hits(number, action, details))


def entries_of(value: object) -> list[str]:
    """A list's entries, or else the value alone, as texts."""
    return [str(entry) for entry in value] if isinstance(value, list | tuple) else [str(value)]


def _folded(text: str) -> str:
    """Without the differences that a reader overlooks: letter case, spacing and invisible signs."""
    visible = "".join(sign for sign in text if unicodedata.category(sign) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).replace("\u2019", "'").casefold().split())


def _number(text: str) -> Decimal | None:
    try:
        amount = Decimal(str(_without_commas(_CURRENCY.sub("", text))))
    except InvalidOperation:
        return None
    return amount if amount.is_finite() else None


def _is_among(value: str, entries: Sequence[str]) -> bool:
    """Whether a value is listed. One that holds addresses is, if each of them or its domain is."""
    text, listed = _folded(value), {_folded(entry) for entry in entries}
    if text in listed:
        return True
    addresses = _ADDRESS.findall(text)
    if not addresses or len(addresses) != text.count("@"):
        return False
    for address in addresses:
        domain = address.partition("@")[2]
        if listed.isdisjoint({address, domain, f"@{domain}"}):
            return False
    return True
