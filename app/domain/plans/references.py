"""Steps that refer to others by number, reworded for a display that shows no such numbers."""

import re
from collections.abc import Collection

from app.domain.plans.tree import Plan, Step

# A number that runs on into an amount or a time, as in “steps 1 and 10,000 EUR”, is no step's.
_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}(?![\w%]|[.,:]\d)"
_AND = r"(?:,? (?:and|or|to|through|&) |, | ?[-\u2013] ?)"
_REFERENCE = re.compile(rf"\b(?:step #?{_NUMBER}|steps #?{_NUMBER}(?:{_AND}{_NUMBER})*)", re.IGNORECASE)
# German, Spanish and Chinese keep their word for a step, and put the quote in the number's place.
_LOCAL_NUMBER = r"\d{1,3}(?:\.\d{1,3}){0,2}(?![\d%]|[.,:]\d)"
_LOCAL_AND = r"(?: (?:und|oder|bis|y|o|al?) |, | ?[和或至到、] ?)"
_LOCAL_REFERENCE = re.compile(
    rf"\b(?:schritt|paso) {_LOCAL_NUMBER}|第 ?{_LOCAL_NUMBER} ?步"
    rf"|(?:\b(?:schritten?|pasos) |步骤 ?){_LOCAL_NUMBER}(?:{_LOCAL_AND}{_LOCAL_NUMBER})*",
    re.IGNORECASE,
)


def without_numbers(plan: Plan, shown: Collection[str] = ()) -> Plan:
    """The plan in which “from step 1” reads “from the step “List the parcels””.

    A reference stays as it is if all of its numbers are among those `shown`, or if one is not in the plan.
    """
    in_plan = {line.number for line in plan.lines}

    def within_a_quote(reference: re.Match[str]) -> str:
        return "another step" if in_plan.issuperset(re.findall(_NUMBER, reference[0])) else reference[0]

    texts = {line.number: _REFERENCE.sub(within_a_quote, line.step.text).rstrip(".:") for line in plan.lines}

    def in_words(reference: re.Match[str]) -> str:
        noun, _, numbers = reference[0].replace("#", "").partition(" ")
        named = set(re.findall(_NUMBER, numbers))
        if named.issubset(shown) or not named.issubset(in_plan):
            return reference[0]
        listed = re.sub(" ?[-\u2013] ?", " to ", numbers)
        quoted = re.sub(_NUMBER, lambda number: f"“{texts[number[0]]}”", listed)
        words = f"the {'step' if len(named) == 1 else 'steps'} {quoted}"
        return words[0].upper() + words[1:] if reference.start() == 0 and noun[0].isupper() else words

    def in_local_words(reference: re.Match[str]) -> str:
        named = set(re.findall(_LOCAL_NUMBER, reference[0]))
        if named.issubset(shown) or not named.issubset(in_plan):
            return reference[0]
        noun_first = re.sub("第 ?(.+?) ?步", r"步骤\1", reference[0])
        return re.sub(_LOCAL_NUMBER, local_quote, noun_first)

    def local_quote(number: re.Match[str]) -> str:
        words = _LOCAL_REFERENCE.sub("…", texts[number[0]]).rstrip("。")
        return f"„{words}“" if number.string.lower().startswith("schritt") else f"“{words}”"

    def reworded(step: Step) -> Step:
        text = _LOCAL_REFERENCE.sub(in_local_words, _REFERENCE.sub(in_words, step.text))
        return step.but(text=text, children=tuple(map(reworded, step.children)))

    if not (_REFERENCE.search(plan.text) or _LOCAL_REFERENCE.search(plan.text)):
        return plan
    return Plan(steps=tuple(map(reworded, plan.steps)))
