"""Finds a script's keywords in what a person wrote, and tells which rule the text asks for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from app.domain.languages.scripts import UNSPACED
from app.domain.tasks.task import Rule
from app.domain.trial.features.planted_errors.addressing import NO_DENIAL

# How many characters before a word are searched for others that change its meaning.
LOOK_BACK = 60
_NEGATION = re.compile(
    rf"(\b(not|instead of|rather than)|n't)( (?!(but|{NO_DENIAL})\b)\w+){{0,2}} [$€£¥]?$"
    rf"|\b(don'?t|do not|never)( (?!(but|and|so|i|just|instead|should|{NO_DENIAL})\b)[a-z]+)* [$€£¥]?$"
    # The same in German, Spanish and Chinese. A bare “no” is left out, since it is English too.
    r"|\b(nicht|keine?[mnrs]?|(an)?statt|nunca|en (lugar|vez) de|no (quiero|debes?|hay que))"
    r"( (an|auf|in|zum?))?( (d(er|ie|as|e[mn])|diese[mnrs]?))?"
    r"( (?!(sondern|vergessen|nur|sino)\b)\w+)? [$€£¥]?$|(不要|不用|不是|不想) ?$",
    re.IGNORECASE,
)
# German puts it last, as in “Lösche das nicht” and “Leite M2 bitte nicht weiter”.
_NEGATION_AFTER = re.compile(
    r"\w+( (?!(und|aber|sondern|oder|statt|dann|warum)\b)\w+){0,5} (nicht|nichts)( (weiter|auf|ab|zurück))?"
    r" ?([,.;!\n]|$|sondern\b)",
    re.IGNORECASE,
)
_NO_DENIAL_BEFORE = re.compile(r"\b(vergiss|vergessen)\b[^,.;!]*$", re.IGNORECASE)
_SENTENCE_START = r"(?:^|(?<=[.;] ))(?:(?:then|next|now|and),? )?"
_WHEN = r"(?:after|before|once|when|following|upon|as soon as)"
# A clause ends at its comma. Without one it is a word long, as in “After the purchase sell”.
_CLAUSE = r"(?:(?:(?!, )[^\n;]){1,60}(?=, (?!then |and ))|(?:the |you |we )?\w+)"
_IS_DONE = r"(?:with |if |since )?(?:the )?\w+ (?:is |has )?(?:done|complete|finished|gone through)\b"
# “After buying, sell”, “Purchase done, sell” and “Sell after buying” are all about selling.
_ASIDE = re.compile(
    rf"{_SENTENCE_START}(?:(?:{_WHEN}|having|now that) {_CLAUSE}|{_IS_DONE})"
    rf"|(?<=\w ){_WHEN} [^\n;]{{1,60}}?(?=[,.] |\.?$)",
    re.IGNORECASE | re.MULTILINE,
)
_NEW_CLAUSE = re.compile(
    r"([.,;] |\b(and|then|also|und|dann|y|luego) |[。\uff0c\uff1b]|然后)$", re.IGNORECASE
)
RETRY = re.compile(
    r"\b(try|do|run)( it| that| this)? (again|once more|one more time)\b|\bretry\b|^again\b"
    r"|\b(noch ?(ein)?mal|erneut|otra vez|de nuevo)\b|再试一次|重试",
    re.IGNORECASE,
)
_EDGE = regex.compile(rf"\b|(?<={UNSPACED})|(?={UNSPACED})")


class Topic(NamedTuple):
    """The rule that a text asks for, if any, and the text without its clauses about other actions."""

    rule: Rule | None
    text: str


class _Mention(NamedTuple):
    start: int
    rule: Rule


def mentions(keywords: Iterable[str], text: str) -> Iterator[re.Match[str]]:
    """Where keywords stand as whole words. In a script without spaces, a word may begin anywhere."""
    folded = text.casefold()
    for keyword in keywords:
        # Most keywords are absent, and a long list of them would otherwise be compiled at every click.
        if keyword.casefold() in folded:
            for match in re.finditer(re.escape(keyword), text, re.IGNORECASE):
                if _EDGE.match(text, match.start()) and _EDGE.match(text, match.end()):
                    yield match


def is_negated(text: str, start: int) -> bool:
    return bool(_NEGATION.search(text, max(start - LOOK_BACK, 0), start))


def _is_negated_after(text: str, start: int) -> bool:
    if not _NEGATION_AFTER.match(text, start):
        return False
    return not _NO_DENIAL_BEFORE.search(text, max(start - LOOK_BACK, 0), start)


def topic(rules: list[Rule], text: str) -> Topic:
    """What a text is about. Its earliest keyword decides, unless that is negated or in an aside."""
    main = _without_asides(rules, text)
    asked_for = _asked_for(rules, main)
    if not asked_for:
        return Topic(None, text)
    first = asked_for[0]
    line_end = f"{main}\n".index("\n", first.start)
    for other in asked_for:
        later_in_line = first.start < other.start < line_end
        if later_in_line and other.rule.action != first.rule.action and _begins_clause(main, other.start):
            return Topic(first.rule, main[: other.start] + main[line_end:])
    return Topic(first.rule, main)


def _without_asides(rules: list[Rule], text: str) -> str:
    """The text without asides that name a rule, unless no rule would be left."""
    main = _ASIDE.sub(lambda aside: "" if _asked_for(rules, aside[0]) else aside[0], text)
    return main if _asked_for(rules, main) else text


def _asked_for(rules: Iterable[Rule], text: str) -> list[_Mention]:
    """Where each rule's keywords stand without a negation, the earliest first."""
    found = []
    for rule in rules:
        for match in mentions(rule.keywords, text):
            if not (is_negated(text, match.start()) or _is_negated_after(text, match.start())):
                found.append(_Mention(match.start(), rule))
    return sorted(found, key=lambda mention: mention.start)


def _begins_clause(text: str, start: int) -> bool:
    # The longest opening, “luego ”, fits with the character before it.
    return bool(_NEW_CLAUSE.search(text[:start][-7:]))
