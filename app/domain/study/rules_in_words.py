"""A `when` rule in words, for people who do not read study files."""

from app.domain.conditions import Rule, Test, tests_in
from app.domain.participation.facts import split_key
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label, level_label
from app.domain.study.plain_text import quoted
from app.domain.value_labels import value_labels

_LONGEST_QUOTE = 80


def rule_in_words(study: Study, rule: Rule) -> str:
    """A clause that can follow “only if”."""
    return " and ".join(_entry(study, key, given) for key, given in rule.items())


def _entry(study: Study, key: str, given: object) -> str:
    if key == "not":
        assert isinstance(given, dict)
        return f"it is not so that ({rule_in_words(study, given)})"
    if key in ("any", "all"):
        assert isinstance(given, list)
        parts = [rule_in_words(study, inner) for inner in given]
        return f"({(', or ' if key == 'any' else ' and ').join(parts)})"
    return " and ".join(_test(study, test) for test in tests_in({key: given}))


def _setting_in_words(name: str) -> tuple[str, dict[str, str]]:
    """Its label in the builder, and those of its values."""
    labels = {value: label for value, label in value_labels(Settings, name).items() if label}
    title = Settings.model_fields[name].title or name.replace("_", " ")
    return f"the setting “{title}”", labels | {"True": "on", "False": "off"}


def _test(study: Study, test: Test) -> str:
    source, name, part = split_key(test.key)
    is_several = False
    if source == "answer":
        item = study.item[name]
        subject = f"the answer to {quoted(item.text, _LONGEST_QUOTE)}" + (f" ({part})" if part else "")
        labels, is_several = dict(item.values_to_compare(part)), item.kind == "checkboxes" and not part
    elif source == "factor":
        factor = study.factor[name]
        subject, labels = factor_label(factor), {one: level_label(factor, one) for one in factor.levels}
    elif source == "task":
        subject, labels = "the task or stimulus", {task.id: task.title for task in study.all_tasks}
    else:
        subject, labels = _setting_in_words(test.key)
    if test.operator == "answered":
        return f"{subject} is {'given' if test.wanted[0] else 'missing'}"
    if test.operator not in ("is", "not"):
        return f"{subject} is {test.operator.replace('_', ' ')} {test.wanted[0]}"
    values = " or ".join(f"“{labels.get(str(value), value)}”" for value in test.wanted)
    if is_several:
        return f"{subject} {'includes' if test.operator == 'is' else 'does not include'} {values}"
    return f"{subject} {'is' if test.operator == 'is' else 'is not'} {values}"
