"""Plain words for what pydantic finds wrong with a value."""

from pydantic_core import ErrorDetails

NEEDED = "this is needed"
_FIELDS = "this should be a set of fields, like `name: value`"
_LIST = "this should be a list"
_WHOLE_NUMBER = "this should be a whole number, like 3"
_NUMBER = "this should be a number, like 2 or 0.5"
_YES_OR_NO = "this should be true or false"
# By the error's type. What stands in braces comes from its context.
_REASONS = {
    "missing": NEEDED,
    "string_too_short": NEEDED,
    "union_tag_not_found": NEEDED,
    "too_short": "this needs at least {min_length}",
    "too_long": "this can have at most {max_length}",
    "string_too_long": "this can have at most {max_length} characters",
    "greater_than": "this should be more than {gt}",
    "greater_than_equal": "this should be {ge} or more",
    "less_than": "this should be less than {lt}",
    "less_than_equal": "this should be {le} or less",
    "decimal_max_places": "this can have at most {decimal_places} decimals",
    "decimal_max_digits": "this can have at most {max_digits} digits",
    "decimal_whole_digits": "this can have at most {whole_digits} digits before the point",
    "literal_error": "this should be {expected}",
    "enum": "this should be {expected}",
    "union_tag_invalid": "this should be one of {expected_tags}",
    "string_type": "this should be text; put quotes around it if it has a colon or begins with a bracket",
    "string_pattern_mismatch": "this is not written in the way that is needed here",
    **dict.fromkeys(("model_type", "dict_type", "model_attributes_type", "dataclass_type"), _FIELDS),
    **dict.fromkeys(("tuple_type", "list_type", "set_type", "frozen_set_type"), _LIST),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float", "int_parsing_size"), _WHOLE_NUMBER),
    **dict.fromkeys(("float_type", "float_parsing", "decimal_type", "decimal_parsing"), _NUMBER),
    **dict.fromkeys(("bool_type", "bool_parsing"), _YES_OR_NO),
    "finite_number": _NUMBER,
}
# By how the type begins, since each of these has many.
_REASONS_BY_FAMILY = {
    "datetime": "this should be a date and a time, like 2026-03-04 09:30",
    "date": "this should be a date, like 2026-03-04",
    "time": "this should be a time, like 09:30",
    "url": "this should be an address, like https://example.org",
}


def plain_reason(error: ErrorDetails) -> str:
    kind = error["type"]
    if error["input"] is None and kind != "value_error" and _REASONS.get(kind) not in (_FIELDS, _LIST):
        return NEEDED
    if kind == "too_long" and isinstance(error["input"], str):
        return f"this can have at most {error.get('ctx', {})['max_length']:,} characters"
    if kind in _REASONS:
        return _REASONS[kind].format_map(
            {name: _plain(value) for name, value in error.get("ctx", {}).items()}
        )
    return _REASONS_BY_FAMILY.get(kind.partition("_")[0]) or error["msg"].removeprefix("Value error, ")


def _plain(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    return str(value).replace("'", "")
