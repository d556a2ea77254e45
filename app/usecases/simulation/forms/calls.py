"""The form for an action's details: what it is filled with, and what its values mean.

Services read English. So in any other language, numbers, days and times are first rewritten for them.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.languages.codes import ENGLISH, PSEUDO
from app.domain.languages.figures import tidy
from app.domain.languages.translator import Translator
from app.domain.phrases import Figure, _
from app.domain.tasks.task import Call
from app.domain.values import Arguments
from app.usecases.simulation.forms.characters import plain_code
from app.usecases.simulation.forms.days import rewrite_day, rewrite_moment, rewrite_time
from app.usecases.simulation.forms.numbers import rewrite_numbers
from app.usecases.simulation.wording import own_words, translatable
from simulated_apis.display import marked, parts_of
from simulated_apis.service import Action
from simulated_apis.values import LONGEST_VALUE

_NUMBERS = (Decimal, int, float)
_FIGURES = (*_NUMBERS, date, datetime, time)
# The pseudo-language's dates have accents, which nobody could type.
_READ_AS_ENGLISH = (ENGLISH, PSEUDO)


def as_typed(action: Action, shown: Mapping[str, str], speaker: Translator) -> dict[str, str]:
    """A card's values as its form holds them, so that they read back the same."""
    values = dict(shown)
    if speaker.language not in _READ_AS_ENGLISH:
        for name, text in shown.items():
            if type_of(action, name) in _FIGURES:
                values[name] = _typed_figure(translatable(text, {}), speaker)
    return values


def _typed_figure(figure: str, speaker: Translator) -> str:
    """A day whose spelling is unclear, as Colombia's “mar, 4 mar 2025”, is given in ISO's."""
    written = speaker.text(figure)
    if not (isinstance(figure, Figure) and isinstance(value := figure.value, date)):
        return written
    iso = value.isoformat(timespec="minutes") if isinstance(value, datetime) else value.isoformat()
    # It names its year, so today does not matter.
    with suppress(Refused):
        if _rewrite(written, type(value), date.min, speaker) == iso:
            return written
    return iso


def read_specified(call: Call, action: Action, today: date, speaker: Translator) -> Call:
    """The call that is to run. A slip in the form is the participant's to mend, and is no outcome."""
    if call.arguments.keys() - action.labels.keys():
        raise Refused(_("The form had a detail that this action does not take. Nothing was run."))
    for name, value in call.arguments.items():
        within(str(value), MAX_COMMENT_CHARACTERS, name)
    arguments, faults = _read(call.arguments, action, today, speaker)
    if faults:
        raise Refused(_("Some details need another look. Nothing was run."), faults)
    return call.but(arguments=arguments)


def read_guess(call: Call, action: Action, today: date, speaker: Translator) -> Call:
    """A guess may be vague, and then stays as typed. It is refused only if English would misread it."""
    arguments, faults = _read(call.arguments, action, today, speaker)
    as_english = action.read(arguments, today)[0]
    misread = {name: fault for name, fault in faults.items() if name in as_english}
    if misread:
        raise Refused(_("Some details need another look. Nothing was run."), misread)
    return call.but(arguments=arguments)


def _read(
    typed: Arguments, action: Action, today: date, speaker: Translator
) -> tuple[Arguments, dict[str, str]]:
    """The arguments as a service reads them, and the fault of each that has one and so stays as typed."""
    own = own_words(action, speaker.language)
    if speaker.language in _READ_AS_ENGLISH:
        reasons = action.read(typed, today)[1]
        return typed, {name: translatable(reason, own) for name, reason in reasons.items()}
    rewritten, faults = dict(typed), {}
    for name, text in typed.items():
        if name in action.labels and isinstance(text, str) and 0 < len(text.strip()) <= LONGEST_VALUE:
            try:
                rewritten[name] = _rewrite(text, type_of(action, name), today, speaker)
            except Refused as refusal:
                faults[name] = str(refusal)
    values, reasons = action.read(rewritten, today)
    for name, reason in reasons.items():
        faults.setdefault(name, translatable(_quoting(str(typed.get(name)), reason), own))
    figures = {name: value for name, value in values.items() if type_of(action, name) in _FIGURES}
    unread = {name: text for name, text in typed.items() if name in faults}
    return rewritten | action.as_json(figures) | unread, faults


def _rewrite(text: str, kind: object, today: date, speaker: Translator) -> str:
    if kind in _NUMBERS:
        return rewrite_numbers(tidy(text), kind, speaker.language)
    if kind is datetime:
        return rewrite_moment(tidy(text), today, speaker)
    if kind is date:
        return rewrite_day(tidy(text), today, speaker)
    if kind is time:
        return rewrite_time(tidy(text), speaker)
    return plain_code(text)


def _quoting(typed: str, reason: str) -> str:
    """A service's reason, which quotes what the participant typed and not what it was rewritten to."""
    match parts_of(reason):
        case {"phrase": wording, "values": dict(values)} if "text" in values:
            return marked(reason, {"phrase": wording, "values": {**values, "text": typed.strip()}})
    return reason


def type_of(action: Action, name: str) -> object:
    return _bare(action.parameters.model_fields[name].annotation)


def _bare(annotation: Any) -> object:
    """A type without its readers, and without the None that makes it optional."""
    origin = get_origin(annotation)
    inner = [argument for argument in get_args(annotation) if argument is not NoneType]
    if origin is Annotated or (origin in (Union, UnionType) and len(inner) == 1):
        return _bare(inner[0])
    return annotation
