"""What an edit in the builder may change, worked out from the name of its field or button alone.

It works on a study's plain data, and uses none of the builder's code. A field's name is taken for its place
in the data. A form or a field for which that does not hold fails the test until it has a line here.
"""

import copy
import itertools
import json
import re
from urllib.parse import parse_qsl, unquote

from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import Settings
from app.domain.study.ways import OF_WAYS
from app.domain.tasks.task import Task
from app.usecases.authoring.study_files import built_in
from tests.support.random_edits import OF_PAGES

_OF_ANY_TASK = {"id", "title", "request", "risk", "when"}
_OF_ANY_ITEM = {"id", "text", "when", "position", "anchored"}
# By a pattern for a field's name, the values beside it that it stands for.
_STANDS_FOR = {
    r"items\.\d+\.points": ("labels",),
    r"items\.\d+\.trust_in": ("id", "options"),
    r"items\.\d+\.check": ("check", "correct"),
    r"items\.\d+\.(has_codes|in_place)": ("options", "rows"),
    r"items\.\d+\.shuffle": ("shuffle", "options", "rows"),
    r"hypotheses\.\d+\.factor": ("factor", "contrast"),
    r"hypotheses\.\d+\.interaction": ("interaction", "interaction_contrast"),
    r"hypotheses\.\d+\.outcome": ("outcome", "counts"),
    r"(reference|look_ups|script\.rules)\..*\.action": ("action", "arguments", "alternatives"),
    r"pasted\.lines": ("items",),
}
# Where a study refers to things by their names, apart from pipes.
_REFERS = re.compile(
    r"(^|/)(when|correct|scales|ids|with_first_answer|advice|advised_by_level|error_trials|factor)(/|$)"
    r"|^(hypotheses|targets|left_out|pay/per_cell|assignment|pins/\d+/task|rubrics/\d+/item)"
    r"|^factors/\d+/(labels|phrases|texts/[^/]+)/"
)
_PER_CELL = (("targets",), ("left_out",), ("pay", "per_cell"))


def unnamed_changes(before, after, edit):
    """The locations at which `after` is not what this edit should have made of `before`."""
    if edit.is_refused or edit.kind == "change of mind":
        return differences(before, after)
    if edit.kind == "rename":
        return _beyond_renaming(before, after, edit)
    expected, free = copy.deepcopy(before), []
    if edit.kind in OF_PAGES:
        free += _arrange_pages(expected, after, edit)
    else:
        free += _edit_form(expected, after, edit)
    if edit.form == "factors":
        free += _follow_factors(before, expected, after, edit)
    return [at for at in differences(expected, after) if not any(at[: len(one)] == one for one in free)]


def differences(one, other, at=()):
    if isinstance(one, dict) and isinstance(other, dict):
        found = [
            location
            for key in one | other
            for location in differences(one.get(key), other.get(key), (*at, key))
        ]
        is_reordered = [key for key in one if key in other] != [key for key in other if key in one]
        return [*found, (*at, "(order)")] if is_reordered and _order_counts(at) else found
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        pairs = enumerate(zip(one, other, strict=True))
        return [location for index, pair in pairs for location in differences(*pair, (*at, index))]
    # The data leaves out some lists and mappings when they are empty.
    if None in (one, other) and (one or other):
        if isinstance(one or other, dict):
            return differences(one or {}, other or {}, at)
        return [at]
    return [] if one == other or (one in (None, [], {}) and other in (None, [], {})) else [at]


def _order_counts(at):
    """A level's settings are stored in a fixed order, and labels are only looked up."""
    return at[-1:] != ("labels",) and at[-2:-1] != ("levels",)


def _get(data, at):
    for key in at:
        if isinstance(data, list):
            data = data[key] if isinstance(key, int) and key < len(data) else None
        else:
            data = data.get(key) if isinstance(data, dict) else None
    return data


def _put(data, at, value):
    _get(data, at[:-1])[at[-1]] = value


def _walk(value, at=()):
    yield at, value
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(inner, (*at, key))


def _pages(data):
    """Each page with its location, those in blocks and groups too."""
    return [(at, page) for at, page in _walk({"pages": data["pages"]}) if at[-2:-1] == ("pages",)]


def _page_at(number):
    return tuple(key for part in number.split(".") for key in ("pages", int(part) - 1))


# Forms.


def _subjects(data, form):
    """The locations of what a form is about. Several pages of stimuli can hold the same questionnaire."""
    sort, _, name = unquote(form).rpartition("/")
    if sort == "page":
        return [_page_at(name)]
    holders = {
        "questionnaire": ("questionnaire", "plan_questions", "execution_questions"),
        "task": ("task", "tasks"),
        "stimuli": ("stimuli",),
    }.get(sort.partition("/")[0])
    if not holders:
        return [()]
    return [
        at
        for at, value in _walk(data)
        if isinstance(value, dict) and value.get("id") == name and set(at[-2:]) & set(holders)
        if at[-1] in holders or isinstance(at[-1], int)
    ]


def _located(data, subject, name):
    """The location that a field's or a list's name stands for."""
    at, parts = subject, name.removeprefix("f.").partition(":")[0].split(".")
    if not subject and parts[0] in Settings.model_fields:
        at = ("settings",)
    while parts:
        here = _get(data, at)
        # A cell's name can have dots.
        part = ".".join(parts) if at[-1:] in (("targets",), ("per_cell",)) else parts[0]
        parts = parts[part.count(".") + 1 :]
        if isinstance(here, list) and part.isdecimal():
            at = (*at, int(part))
        elif at[-1:] == ("split_exercise",) and part.isdecimal():
            continue
        elif isinstance(here, dict) and part.isdecimal() and at[-1] not in ("targets", "per_cell"):
            # A row of a mapping. One that is still to be filled in has no key.
            if int(part) >= len(here):
                return at
            at = (*at, list(here)[int(part)])
            if parts[:1] in (["value"], ["_value"], [at[-1]]):
                parts = parts[1:]
        elif here is None or isinstance(here, dict):
            at = (*at, part)
        # A rule is one value, however many controls it has.
        if at[-1] in ("when", "only") and parts:
            return at
    return at


def _named_by(data, after, subject, name, edit):
    """The locations that a field may change."""
    at, short = _located(data, subject, name), name.removeprefix("f.")
    if edit.form.startswith("language/phrase"):
        asked = dict(parse_qsl(edit.form.partition("?")[2]))
        if "factor" not in asked:
            return [("phrases", asked["english"])]
        index = [factor["name"] for factor in data["factors"]].index(asked["factor"])
        return [("factors", index, "phrases", asked["level"], asked["english"])]
    if at[0] in ("factors", "hypotheses") and not data.get(at[0]):
        # It lies in the empty row that these forms begin with.
        return [at[:1]]
    if short.startswith("other_counts."):
        return [(*_page_at(short.partition(".")[2]), "count")]
    if short == "factor" and edit.form.startswith("page/"):
        # The form says that all blocks repeat for the same factors.
        return [(*place, "factor") for place, page in _pages(data) if page["kind"] == "block"]
    if short in ("task", "questionnaire", "plan_questions", "execution_questions"):
        return [at] if _can_be_spared(data, _get(data, at)) or f"{name}-may-go" in edit.typed else []
    if re.fullmatch(r"items\.\d+\.kind", short):
        names = {*_get(data, at[:-1]), *(_get(after, at[:-1]) or ())} if _get(data, at[:-1]) else ()
        return [(*at[:-1], one) for one in names if one not in _OF_ANY_ITEM]
    if short in ("open", "service") and edit.form.startswith("task/"):
        # The form then shows other fields.
        kept = _OF_ANY_TASK | ({"service", "world", "actions"} if short == "open" else set())
        return [(*subject, one) for one in Task.model_fields.keys() - kept]
    if re.fullmatch(r"tasks\.\d+\.id", short):
        return [at[:-1]]
    if re.fullmatch(r"factors\.\d+\.levels\.\d+\.label", short):
        return [(*at[:2], "labels", at[3])]
    if short.endswith(":way"):
        return [(*at, setting) for setting in OF_WAYS]
    for pattern, names in _STANDS_FOR.items():
        if re.fullmatch(pattern, short):
            return [(*(subject if short.startswith("pasted") else at[:-1]), one) for one in names]
    if at[-1] in ("key", "_key") or short.endswith((".key", "._key")):
        return _with_another_key(data, after, at[:-1] if at[-1] in ("key", "_key") else at)
    return [at]


def _can_be_spared(data, held):
    """Whether a task or a questionnaire is built in, empty, or held somewhere else too."""
    if not held or held.get("items") == [] or held["id"] in (*built_in(Questionnaire), *built_in(Task)):
        return True
    return sum(value == held for _, value in _walk(data)) > 1


def _with_another_key(data, after, row):
    if row[-1] in ("when", "only"):
        return [row]
    new = set(_get(after, row[:-1]) or ()) - set(_get(data, row[:-1]) or ())
    return [row, *((*row[:-1], key) for key in sorted(new)[:1])]


def _edit_form(expected, after, edit):
    """Does to `expected` what a row's button does, and gives the locations that fields may change."""
    free = []
    verb, _, target = edit.button.partition(":")
    path, _, key = target.partition(":")
    for subject in _subjects(expected, edit.form):
        for name in edit.typed:
            if not (verb == "add" and name.startswith(f"{path}.")):
                free += _named_by(expected, after, subject, name, edit)
        if verb:
            free += _edit_rows(expected, after, _located(expected, subject, path), verb, key, path)
        if edit.form.startswith("task/"):
            free += [(*subject, name) for name in _written_by_the_builder(_get(expected, subject), edit)]
    return free


def _written_by_the_builder(task, edit):
    """The parts of a task that its form says are written from the steps, if the edit bears on them."""
    edited = " ".join([*edit.typed, edit.button])
    if "f.reference" in edited and len(task["look_ups"]) < 2 and not edit.opened.get("f.look_ups"):
        yield "look_ups"
    for tick, parts in (("f.writes_plan", ("plan", "intends")), ("f.writes_script", ("script",))):
        if tick in edited or (edit.opened.get(tick) and re.search(r"f\.(reference|world|actions)", edited)):
            yield from parts


def _edit_rows(expected, after, at, verb, key, path):
    old, new = _get(expected, at), _get(after, at)
    is_inside_rule = at[-1] in ("when", "only") and not path.endswith(at[-1])
    if is_inside_rule or at[-1] == "split_exercise":
        return [at]
    if _get(expected, at[:-1]) is None:
        # It lies in the empty row that a form begins with, which the study does not have yet.
        return [at[:1]] if not expected.get(at[0]) else []
    is_mapping = isinstance(old or new, dict)
    rows, new_rows = (list((one or {}).items() if is_mapping else one or ()) for one in (old, new))
    if verb == "add":
        rows += [row for row in new_rows if row not in rows][:1] if is_mapping else new_rows[len(rows) :][:1]
    elif int(key) < len(rows):
        row = rows.pop(int(key))
        if verb != "remove":
            rows.insert(int(key) + (1 if verb == "down" else -1), row)
    _put(expected, at, dict(rows) if is_mapping else rows)
    # An empty list can be missing from the data, and has then been put last.
    return [(*at[:-1], "(order)")] if old is None else []


# Names.


def _beyond_renaming(before, after, edit):
    """The new name is a word that the study did not have, so taking it back must give the study as it was."""
    [(name, ([old], [new]))] = edit.typed.items()
    named = [_located(before, subject, name) for subject in _subjects(before, edit.form)]
    if not old:
        return [at for at in differences(before, after) if not any(at[:2] == one[:2] for one in named)]
    found = differences(before, json.loads(json.dumps(after).replace(new, json.dumps(old)[1:-1])))
    if new not in json.dumps(after):
        found.append(("the new name is nowhere",))
    # A level's or a text's name is a key.
    own = [(*at[:-2], new) if at[-1] == "key" else at for at in named]
    if ".codes." in name and name.startswith("f.items."):
        items = [at[: at.index("codes")] for at in named]
        own = [at for at, _ in _walk(after) if at[:-3] in items and at[-1] == "value"]
    for at, value in _walk(after):
        text = re.sub(r"\$\{[^}]*\}", "", value) if isinstance(value, str) else ""
        has_it = new in text or (at and new in str(at[-1]))
        if has_it and at not in own and not _REFERS.search("/".join(map(str, at))):
            found.append(at)
    return found


# Factors.


def _follow_factors(before, expected, after, edit):
    """Does to `expected` what goes with a change of the factors, and gives what is checked no further."""
    free = []
    for old, new in zip(expected["factors"], after.get("factors", []), strict=False):
        if list(old["levels"]) != list(new["levels"]) and any(
            name.endswith(".pasted") for name in edit.typed
        ):
            old["levels"] |= {name: {} for name in new["levels"] if name not in old["levels"]}
        _follow_levels(old, new, next((one for one in before["factors"] if one["name"] == old["name"]), old))
    for at, page in _pages(expected):
        for words, keeps in (("is gone from", _without_pipes), ("at the end of", _with_a_pipe)):
            number = ".".join(str(key + 1) for key in at[1::2])
            if f"{words} page {number}," in edit.said:
                page["sections"] = keeps(page["sections"], _get(after, (*at, "sections")))
    for at in _spelt_out_contrasts(before, after):
        _put(expected, at, _get(after, at))
        free.append((*at[:-1], "(order)"))
    if _cells(before) != _cells(after):
        free += [at for at in _PER_CELL if _cells_keep_theirs(before, after, at, edit.said)]
        # Cells' names, in which the levels stand in the factors' order.
        for at, value in list(_walk(expected)):
            is_of_cells = at[-1:] in (("advice",), ("advised_by_level",), ("condition",))
            if is_of_cells and _in_any_order(value) == _in_any_order(_get(after, at)):
                free.append(at)
    return free


def _spelt_out_contrasts(before, after):
    """A hypothesis that went by the levels' old order now names them, and so means the same."""
    levels = {factor["name"]: [[level] for level in factor["levels"]] for factor in before["factors"]}
    for index, hypothesis in enumerate(before.get("hypotheses", [])):
        for factor, contrast in (("factor", "contrast"), ("interaction", "interaction_contrast")):
            at, old_order = ("hypotheses", index, contrast), levels.get(hypothesis.get(factor))
            if old_order and not hypothesis.get(contrast) and _get(after, at) == old_order:
                yield at


def _follow_levels(factor, saved, was):
    """A level's label, texts and phrases come and go with it."""
    holders = [("labels",), ("phrases",), *(("texts", name) for name in factor["texts"])]
    if list(factor["levels"]) == list(was["levels"]):
        return
    for at in holders:
        own, now = _get(factor, at) or {}, _get(saved, at) or {}
        kept = {name: own[name] for name in factor["levels"] if name in own}
        kept |= {name: now[name] for name in now if name not in was["levels"]}
        # Their order tells nothing.
        _put(factor, at, now if kept == now else kept)


def _without_pipes(old, new):
    return [one for one in old if one in new or not re.fullmatch(r"\$\{factor\.[^}]+\}", one["text"])]


def _with_a_pipe(old, new):
    return [*old, *(one for one in new[len(old) :] if re.fullmatch(r"\$\{factor\.[^}]+\}", one["text"]))]


def _in_any_order(value):
    return re.sub(r'"([^"]*)"', lambda found: str(sorted(found[1].split("-"))), json.dumps(value))


def _cells(data):
    between = [factor for factor in data["factors"] if not factor["within"]]
    return {
        "-".join(levels) or "all": {one["name"]: level for one, level in zip(between, levels, strict=True)}
        for levels in itertools.product(*(factor["levels"] for factor in between))
    }


def _cells_keep_theirs(before, after, at, said):
    """Whether each cell has what the cells that it comes from had, and the message names whatever is lost."""
    old, new = (_get(data, at) for data in (before, after))
    old, new = (dict.fromkeys(one, True) if isinstance(one, list) else one for one in (old, new))
    passed_on = set()
    for cell, levels in _cells(after).items():
        sources = [
            name
            for name, was in _cells(before).items()
            if all(was[factor] == levels[factor] for factor in was.keys() & levels.keys())
        ]
        values = {old.get(name) for name in sources}
        is_made_up = cell in new and (sources or "largest" not in said)
        if len(values) == 1 and new.get(cell) in values:
            passed_on.update(sources)
        elif is_made_up or (len(values) == 1 and at != ("left_out",)):
            return False
    return all(cell in said for cell in old.keys() - passed_on)


# Pages.


def _arrange_pages(expected, after, edit):
    """Does to `expected` what the button does, and gives the locations that are checked no further."""
    if edit.button:
        verb, number, more = [*edit.button.split(":"), ""][:3]
    else:
        verb, number, more = edit.form.split("/")
    at = _page_at(number)
    beside, index = _get(expected, at[:-1]), at[-1]
    tasks_pages = [page for _, page in _pages(expected) if page["kind"] == "tasks"]
    if verb == "remove":
        beside[index] = None
    elif verb == "dissolve":
        beside[index : index + 1] = beside[index]["pages"]
    elif verb == "duplicate":
        copied = _get(after, (*at[:-1], index + 1))
        is_alike = _without_numbers(copied) == _without_numbers(beside[index])
        beside.insert(index + 1, copied if is_alike else beside[index])
    elif verb in ("up", "down", "move"):
        to = _page_at(more)
        others = _get(expected, to[:-1])
        page, beside[index] = beside[index], None
        others.insert(to[-1], page)
    elif more in ("block", "group"):
        taken = [int(one) - 1 for one in edit.typed["f.gathered"][1]]
        holder = _get(after, (*at[:-1], index - sum(one < index for one in taken)))
        gathered = [beside[one] for one in taken]
        beside[:] = [None if place in taken else page for place, page in enumerate(beside)]
        beside.insert(index, (holder or {}) | {"pages": gathered})
    else:
        beside.insert(index, _get(after, at))
    _close_gaps(expected, verb != "remove" or "around it" in edit.said)
    if verb == "remove" and "all of the study's tasks" in edit.said:
        expected.update(tasks=[], task_draw=None)
    for name, usual_id in (("plan_questions", "plan"), ("execution_questions", "execution")):
        asked = expected[name]
        is_named = not asked["items"] or "the questions in every task" in edit.said
        if verb == "remove" and is_named and (after[name]["id"], after[name]["items"]) == (usual_id, []):
            expected[name] = after[name]
    # The counts of several pages of tasks must add up, and the last takes the rest.
    now = [(place, page) for place, page in _pages(expected) if page["kind"] == "tasks"]
    if [id(page) for _, page in now] != list(map(id, tasks_pages)):
        return [(*place, "count") for place, _ in now]
    return []


def _without_numbers(page):
    """A copy's ids are numbered."""
    return re.sub(r"[_-]\d+", "", json.dumps(page))


def _close_gaps(holder, may_drop_holders):
    pages = [page for page in holder["pages"] if page]
    for page in pages:
        if "pages" in page:
            _close_gaps(page, may_drop_holders)
    holder["pages"] = [page for page in pages if page.get("pages") != [] or not may_drop_holders]
    if holder.get("draw"):
        holder["draw"] = min(holder["draw"], len(holder["pages"]))
