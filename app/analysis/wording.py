"""A study's own texts and rules, as plain words for the report."""

from typing import Any

from app.analysis.report.phrases import listed
from app.domain.conditions import Rule, Test, tests_in
from app.domain.study.plain_text import plain

__all__ = ["plain", "rule_in_words"]


def rule_in_words(rule: Rule) -> str:
    """A `when` rule as a clause: `framing was tool and the answer to age was at least 18`."""
    return " and ".join(_clause(key, given, alone=len(rule) == 1) for key, given in rule.items())


def _clause(key: str, given: Any, alone: bool) -> str:
    if key == "not":
        return f"it was not so that ({rule_in_words(given)})"
    if key not in ("any", "all"):
        return " and ".join(map(_comparison, tests_in({key: given})))
    clauses = [rule_in_words(inner) for inner in given]
    clauses = [f"({clause})" if " and " in clause or " or " in clause else clause for clause in clauses]
    joined = (" or " if key == "any" else " and ").join(clauses)
    return joined if alone else f"({joined})"


def _comparison(test: Test) -> str:
    subject = _subject(test.key)
    values = [str(value).lower() if isinstance(value, bool) else str(value) for value in test.wanted]
    match test.operator:
        case "answered":
            return f"{test.key.removeprefix('answer.')} was {'' if test.wanted[0] else 'not '}answered"
        case "is":
            return f"{subject} was {' or '.join(values)}"
        case "not":
            return f"{subject} was other than {listed(values, most=None)}"
        case _:
            return f"{subject} was {test.operator.replace('_', ' ')} {values[0]}"


def _subject(key: str) -> str:
    source, _, name = key.partition(".")
    if source == "answer":
        return f"the answer to {name}"
    return name or key
