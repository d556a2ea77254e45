"""Fields that single out an item's options or rows: codes, attention checks, and fixed places.

They name an option or a row by its words, and follow it when those are edited.
"""

from collections.abc import Iterator
from functools import partial
from urllib.parse import quote, unquote
from zlib import crc32

from app.domain.base import Refused
from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import RowsItem
from app.usecases.authoring.renaming import kept_lines
from app.web.admin.builder.forms.entries import EntryLines
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, Tick
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects
from app.web.admin.builder.sections.questionnaire import kinds, points
from app.web.fields import TICK_SEPARATOR, Options

_IN_PLACE, _CHECKS, _HAS_CODES, _CODES = "in_place", "checks", "has_codes", "codes"
_key = partial(quote, safe="")


def parts(item: Entered) -> Iterator[Part]:
    kind = kinds.kind_of(item)
    box = kinds.entry_lines(kind)
    if not box:
        return
    keys = _follow_edits(item, box)
    options = [(key, unquote(key)) for key in keys]
    if item.is_ticked("shuffle"):
        yield Checkboxes(_IN_PLACE, "Keep in their place", options=options, required=False)
    if issubclass(kind, RowsItem):
        members = [Select("row", "Row that checks attention", options=options), _right_answer(item)]
        yield Rows(_CHECKS, noun="attention check", members=members, can_move=False)
    yield from _codes(item, keys, are_rows=issubclass(kind, RowsItem))


def codes_of_options(item: Entered) -> Iterator[Part]:
    """Only the codes, for items whose rows are not in the form yet."""
    box = kinds.entry_lines(kinds.kind_of(item))
    if box and box.name == "options":
        yield from _codes(item, _follow_edits(item, box), are_rows=False)


def _codes(item: Entered, keys: list[str], are_rows: bool) -> Iterator[Part]:
    label = "Name their columns in the export" if are_rows else "Export codes, such as 1 for “Yes”"
    yield Tick(_HAS_CODES, label, refreshes=True)
    if item.is_ticked(_HAS_CODES):
        noun = "Column" if are_rows else "Code"
        boxes = [Input(_code_name(key), f"{noun} for “{unquote(key)}”") for key in keys]
        yield Group(_CODES, help="One that is left empty is exported by its words", members=boxes)


def _code_name(key: str) -> str:
    """Words can hold signs that a field's name cannot."""
    return f"of-{crc32(key.encode()):x}"


def as_shown(item: JsonObject) -> JsonObject:
    """A stored item, with these details taken out of its options or rows."""
    box = kinds.entry_lines(ITEM_KINDS.get(str(item["kind"]), Item))
    if not box:
        return item
    entries = [dict(entry) for entry in as_objects(item[box.name])]
    keys = [_key_of(entry, box) for entry in entries]
    shown: JsonObject = {_IN_PLACE: [], _CHECKS: [], _CODES: {}, box.name: [*entries]}
    # Two with the same words could not be told apart, so their details stay in their lines.
    for key, entry in (
        (key, entry) for key, entry in zip(keys, entries, strict=True) if keys.count(key) == 1
    ):
        if item.get("shuffle") and entry.pop("anchored", False):
            as_list(shown[_IN_PLACE]).append(key)
        if entry.pop("check", None):
            as_list(shown[_CHECKS]).append({"row": key, "correct": entry.pop("correct")})
        if entry["value"] != (words := box.take_words(dict(entry))):
            as_object(shown[_CODES])[_code_name(key)] = entry["value"]
            entry["value"] = words
    return item | shown | {_HAS_CODES: bool(shown[_CODES])}


def as_stored(item: JsonObject, entered: Entered) -> JsonObject:
    in_place, checks = as_list(item.pop(_IN_PLACE, [])), as_objects(item.pop(_CHECKS, []))
    item.pop(_HAS_CODES, None)
    codes = as_object(item.pop(_CODES, {}))
    box = kinds.entry_lines(kinds.kind_of(entered))
    if not box or not (in_place or checks or codes):
        return item
    entries = {_key_of(entry, box): entry for entry in as_objects(item[box.name] or [])}
    _put_codes(entries, codes, entered)
    for key in entries.keys() & in_place:
        entries[str(key)]["anchored"] = True
    for check, row in zip(checks, entered.rows(_CHECKS), strict=False):
        entry = entries.get(str(check["row"]))
        if entry is None or "check" in entry:
            entered.sheet.errors[f"{row.path}.row"] = (
                "Choose a row that is no check yet, or remove this check"
            )
        elif not check["correct"]:
            entered.sheet.errors[f"{row.path}.correct"] = "Say which answer passes"
        else:
            entry.update(check="attention", correct=check["correct"])
    return item


def _put_codes(entries: dict[str, JsonObject], codes: JsonObject, item: Entered) -> None:
    given = set()
    for key, entry in entries.items():
        if code := str(codes.get(_code_name(key)) or "").strip():
            entry.setdefault("value", code)
            if code in given:
                item.sheet.errors[f"{item.path}.{_CODES}.{_code_name(key)}"] = "This is given twice"
            given.add(code)


def _right_answer(item: Entered) -> Input:
    if item.text("kind") not in points.KINDS:
        return Input("correct", "Right answer", help="The number of its point")
    options: Options = [(str(point), label) for point, label in enumerate(points.labels_in(item), 1)]
    return Select("correct", "Right answer", options=options)


def _key_of(entry: JsonObject, box: EntryLines) -> str:
    return _key(" ".join(box.take_words(dict(entry)).split()))


def _follow_edits(item: Entered, box: EntryLines) -> list[str]:
    """Gives the keys of the lines as they are now, and moves the picks from their earlier keys to those."""
    texts, earlier_path = item.sheet.texts, f"{item.path}.{box.name}:was"
    before = texts.get(earlier_path, "").split()
    try:
        now = list(dict.fromkeys(_key_of(one, box) for one in as_objects(box.from_text(item.text(box.name)))))
    except Refused:
        return before
    texts[earlier_path] = " ".join(now)
    kept = kept_lines({key: key for key in before}, {key: key for key in now})
    new_keys = {before[old]: now[new] for old, new in kept.items()}
    _move_codes(item, {old: new for old, new in new_keys.items() if old != new})
    if item.ticked(_IN_PLACE):
        ticked = (new_keys.get(key, key) for key in item.ticked(_IN_PLACE))
        texts[f"{item.path}.{_IN_PLACE}"] = TICK_SEPARATOR.join(key for key in ticked if key in now)
    for check in item.rows(_CHECKS):
        key = new_keys.get(check.text("row"), check.text("row"))
        texts[f"{check.path}.row"] = key if key in now else ""
    return now


def _move_codes(item: Entered, new_keys: dict[str, str]) -> None:
    texts, path = item.sheet.texts, f"{item.path}.{_CODES}"
    for old, new in new_keys.items():
        if code := texts.pop(f"{path}.{_code_name(old)}", ""):
            texts[f"{path}.{_code_name(new)}"] = code
