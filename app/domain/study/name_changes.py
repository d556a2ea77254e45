"""What a draft's names would do to the data of the versions that people have taken.

A row of the export is filled by its person's own version, and the report pools all rows by name. So a name
that has passed to another thing is refused. What only might pool two things, or splits one, gets a warning.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.passed_names import Named, Passing
from app.domain.study.pooled_names import NameList, PooledNames

_MOST_SENTENCES = 8
_LONGEST_QUOTE = 60
_Harm = Literal["pooled", "recoded", "split", "doubtful"]
_CHECKS: dict[_Harm, Check] = {
    "pooled": Check(
        "obstacle",
        "A short name has passed to something else",
        "The data would pool different things under one name. Put the short names back as they were, and"
        " give anything new a name that this study has never used. Or clone the study if the change is"
        " meant.",
    ),
    "recoded": Check(
        "obstacle",
        "An answer has another one's code",
        "The data would pool different answers under one code. Put the codes or points back as they were, or"
        " give the item a short name that this study has never used, so that it gets a column of its own.",
    ),
    "split": Check(
        "warning",
        "A new name splits the data",
        "Those who have taken part stay under the old name, and the report does not join the two. To keep"
        " them together, put the old name back.",
    ),
    "doubtful": Check(
        "warning",
        "A name may no longer mean the same",
        "The data pools everyone under this name, each as their own version had it. If it is something else"
        " now, give it a short name that this study has never used.",
    ),
}
# An option or a row that has no code of its own is named by its words.
_KEEPING_A_CODE = " An option or a row keeps its name through a rewording as “New words {value: Old words}”."
_FORMS = {"columns": "questionnaires", "codes": "questionnaires", "questions": "bank", "plans": "bank"}


class _Finding(NamedTuple):
    harm: _Harm
    among: NameList
    # The names that are harmed.
    names: frozenset[str]
    sentence: str


def checks(taken: Sequence[Study], draft: Study, latest: Study) -> list[Check]:
    """What the `latest` version has done already is not held against the draft, which cannot undo it."""
    if draft == latest:
        return []
    now, last = PooledNames(draft), PooledNames(latest)
    sentences: dict[tuple[_Harm, str], dict[str, None]] = {}
    for before in map(PooledNames, taken):
        past = {(one.harm, one.among, name) for one in _findings(before, last) for name in one.names}
        for finding in _findings(before, now):
            new = [name for name in finding.names if (finding.harm, finding.among, name) not in past]
            if any(_is_touched(finding, name, last, now) for name in new):
                form = _FORMS.get(finding.among.kind, finding.among.kind)
                sentences.setdefault((finding.harm, form), {})[finding.sentence] = None
    return [_check(harm, form, list(said)) for (harm, form), said in sentences.items()]


def _is_touched(finding: _Finding, name: str, last: PooledNames, now: PooledNames) -> bool:
    """A name that the draft leaves as it is pools nobody anew, whatever other names come to hold."""
    if _CHECKS[finding.harm].level != "obstacle":
        return True
    return last.lists.get(finding.among, {}).get(name) != now.lists[finding.among].get(name)


def _check(harm: _Harm, form: str, sentences: list[str]) -> Check:
    said = sentences[:_MOST_SENTENCES]
    if len(sentences) > len(said):
        said.append(f"There are {len(sentences) - len(said):,} more.")
    check = _CHECKS[harm]
    hint = _KEEPING_A_CODE if (harm, form) == ("split", "questionnaires") else ""
    return check._replace(detail=" ".join([*said, check.detail]) + hint, form=form)


def _findings(before: PooledNames, after: PooledNames) -> Iterator[_Finding]:
    pooled: dict[NameList, set[str]] = {}
    for among, old in before.lists.items():
        # Where an owner is another thing, it goes without saying that its codes or plans are.
        if among not in after.lists or among.owner in pooled.get(among.parent, ()):
            continue
        passing = Passing(old, after.lists[among])
        pooled[among] = passing.pooled
        points = before.points.get((among.table, among.owner))
        has_same_points = points is not None and points == after.points.get((among.table, among.owner))
        yield from _in_list(among, passing, is_relabelled=has_same_points and _keeps_its_order(passing))
        if among.kind == "columns":
            yield from _in_scoring(among, passing, before, after)


def _keeps_its_order(passing: Passing) -> bool:
    """Whether the labels that some points still have run the same way."""
    stayed = {point: point for point, label in passing.old.items() if label == passing.new[point]}
    places = sorted((int(was), int(now)) for was, now in (stayed | passing.moves).items())
    labelled = [now for was, now in places if passing.old[str(was)].words]
    return all(one < other for one, other in pairwise(labelled))


def _in_list(among: NameList, passing: Passing, is_relabelled: bool) -> Iterator[_Finding]:
    pooled, renamed = passing.pooled, passing.renamed
    pooling: _Harm = "recoded" if among.kind == "codes" else "pooled"
    for was, now in passing.moves.items():
        sentence = _moved(among, passing.old[was], was, now)
        if harmed := pooled & {was, now}:
            yield _Finding("doubtful" if is_relabelled else pooling, among, frozenset(harmed), sentence)
        elif was in renamed:
            yield _Finding("split", among, frozenset([was]), sentence)
    for name in passing.rewritten:
        old, new = _quoted(passing.old[name]), _quoted(passing.new[name])
        sentence = f"{_subject(among)} {name} was {old}, and is now {new}."
        yield _Finding("doubtful", among, frozenset([name]), sentence)


def _in_scoring(
    among: NameList, passing: Passing, before: PooledNames, after: PooledNames
) -> Iterator[_Finding]:
    """Columns that have other points, and scales that are scored in another way."""
    said = passing.pooled | set(passing.rewritten)
    for name in (name for name in passing.old if name not in said):
        key = (among.table, name)
        old, new = before.points.get(key), after.points.get(key)
        if old and new and old != new:
            sentence = f"{name} ran from {old[0]} to {old[-1]}, and now runs from {new[0]} to {new[-1]}."
            yield _Finding("doubtful", among, frozenset([name]), f"The column {sentence}")
        was, now = before.scales.get(key), after.scales.get(key)
        if was and now:
            scored = {(passing.moves.get(item, item), item in was.reversed) for item in was.items}
            if scored != {(item, item in now.reversed) for item in now.items}:
                sentence = f"The scale {name} has other items, or reverses others."
                yield _Finding("doubtful", among, frozenset([name]), sentence)


def _moved(among: NameList, thing: Named, was: str, now: str) -> str:
    return f"{_subject(among)} {was}, {_quoted(thing)}, is now {now}."


def _subject(among: NameList) -> str:
    return {
        "columns": "The column",
        "codes": f"In {among.owner}, the code",
        "tasks": "The task",
        "stimuli": "The stimulus",
        "questions": "The question",
        "plans": f"In {among.owner}, the plan",
    }[among.kind]


def _quoted(thing: Named) -> str:
    text = " ".join(thing.gist.split())
    return f"“{text[:_LONGEST_QUOTE]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"
