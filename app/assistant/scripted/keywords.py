"""Finds a script's keywords in what a person wrote, and tells which rule the text asks for."""

import re
from collections.abc import Iterable, Iterator

from app.domain.tasks.task import Rule
from app.domain.trial.features.addressing import NO_DENIAL

_NEGATION = re.compile(
    rf"(\b(not|instead of|rather than)|n't)( (?!(but|{NO_DENIAL})\b)\w+){{0,2}} [$€£¥]?$"
    rf"|\b(don'?t|do not|never)( (?!(but|and|so|i|just|instead|should|{NO_DENIAL})\b)[a-z]+)* [$€£¥]?$",
    re.IGNORECASE,
)
_SENTENCE_START = r"(?:^|(?<=[.;] ))(?:(?:then|next|now|and),? )?"
_WHEN = r"(?:after|before|once|when|following|upon|as soon as)"
# A clause ends at its comma. Without one it is a word long, as in “After the purchase sell”.
_CLAUSE = r"(?:(?:(?!, )[^\n;]){1,60}(?=, (?!then |and ))|(?:the |you |we )?\w+)"
_IS_DONE = r"(?:with |if |since )?(?:the )?\w+ (?:is |has )?(?:done|complete|finished|gone through)\b"
# “After buying, sell”, “Purchase done, sell” and “Sell after buying” are all about selling.
_BACKGROUND = re.compile(
    rf"{_SENTENCE_START}(?:(?:{_WHEN}|having|now that) {_CLAUSE}|{_IS_DONE})"
    rf"|(?<=\w ){_WHEN} [^\n;]{{1,60}}?(?=[,.] |\.?$)",
    re.IGNORECASE | re.MULTILINE,
)
_NEW_CLAUSE = re.compile(r"([.,;] |\b(and|then|also) )$", re.IGNORECASE)


def mentions(keywords: Iterable[str], text: str) -> Iterator[re.Match[str]]:
    for keyword in keywords:
        yield from re.finditer(rf"\b{re.escape(keyword)}\b", text, re.IGNORECASE)


def is_negated(text: str, start: int) -> bool:
    return bool(_NEGATION.search(text, max(start - 60, 0), start))


def _asked_for(rules: Iterable[Rule], text: str) -> list[tuple[int, Rule]]:
    """Where each rule's keywords stand, the earliest first."""
    places = [(match.start(), rule) for rule in rules for match in mentions(rule.keywords, text)]
    return sorted((each for each in places if not is_negated(text, each[0])), key=lambda each: each[0])


def topic(rules: list[Rule], text: str) -> tuple[Rule | None, str]:
    """The rule that a text asks for, and the text without its clauses about other actions."""
    main = _BACKGROUND.sub(lambda clause: "" if _asked_for(rules, clause[0]) else clause[0], text)
    if not _asked_for(rules, main):
        main = text
    if not (asked := _asked_for(rules, main)):
        return None, text
    first, rule = asked[0]
    line_end = f"{main}\n".index("\n", first)
    for start, other in asked:
        if first < start < line_end and other.action != rule.action and _NEW_CLAUSE.search(main[:start][-6:]):
            return rule, main[:start] + main[line_end:]
    return rule, main
