"""The part of a factor's form for texts that differ by condition, which can also put one on a page."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from app.domain.faults import Location
from app.domain.participation.pages.text import TextPage
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.web.admin.builder.forms.inputs import Input, Select
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, value_at
from app.web.admin.builder.sections.factors.entered import EnteredFactor, Text, key_of

_NOWHERE = "nowhere"


def part(study: Study, find_factor: Callable[[], EnteredFactor]) -> Rows:
    """Finding the factor takes a look at all the others, so it is left until a text needs it."""
    factor = cache(find_factor)
    return Rows(
        "texts",
        "What people read",
        help="Add a text to give each condition its own wording, such as its own instructions",
        noun="text",
        members=lambda row: _text(study, factor(), row),
        can_move=False,
    )


def read(factor: EnteredFactor, location: Location) -> JsonObject:
    texts: JsonObject = {}
    for name, row in factor.texts:
        if name in texts:
            row.sheet.errors[f"{row.path}.key"] = "This is given twice"
        row.sheet.paths[*location, "texts"] = f"{factor.row.path}.texts"
        row.sheet.paths[*location, "texts", name] = row.path
        row.sheet.paths[*location, "texts", name, "[key]"] = f"{row.path}.key"
        wordings: JsonObject = {}
        for level in factor.levels:
            wording = row.text(f"value.{level.key}")
            wordings[level.name] = wording if wording.strip() else ""
            row.sheet.paths[*location, "texts", name, level.name] = f"{row.path}.value.{level.key}"
        texts[name] = wordings
    return texts


def show_on_pages(study: Study, factor: EnteredFactor, data: JsonObject) -> list[str]:
    """Adds each text to the page that was picked for it, and says so."""
    notes = []
    for text in factor.texts:
        pages = _pages_for(study, factor, text)
        if placed := pages.get(text.row.text(_name_of_choice(factor))):
            sections = as_list(value_at(data, (*placed.location, "sections")))
            sections.append({"text": _pipe(factor, text)})
            notes.append(f"People now read their condition's text at the end of {_named(placed)}.")
    return notes


def take_off_pages(study: Study, factors: Sequence[EnteredFactor], data: JsonObject) -> list[str]:
    """Removes each passage that held nothing but a text that is gone, and says so.

    Any other use of that text is refused when the whole study is checked.
    """
    gone = {f"${{factor.{factor.name}.{name}}}" for factor in study.factors for name in factor.texts}
    for factor in factors:
        for text in factor.texts:
            old_name = factor.old_text(text)
            if factor.saved and old_name:
                gone.discard(f"${{factor.{factor.saved.name}.{old_name}}}")
    notes = []
    for placed in _text_pages(study):
        passages = as_list(value_at(data, (*placed.location, "sections")))
        kept = [passage for passage in passages if as_object(passage)["text"] not in gone]
        if kept and kept != passages:
            passages[:] = kept
            notes.append(f"The removed text is gone from {_named(placed)} too.")
    return notes


def where_shown(study: Study) -> str:
    """For the preview: the first page that differs by condition, or else where a new text would go."""
    differing = (one.location for one in study.mentions if one.key.startswith("factor."))
    places = {at[:end] for at in differing for end in range(len(at))}
    pages = [placed for placed in study.outline if placed.location in places and not placed.page.inner_pages]
    if not pages and any(factor.setting_names for factor in study.factors) and study.tasks:
        return "tasks"
    pages += _text_pages(study)
    return pages[0].name.replace(" ", ":") if pages else ""


def _text(study: Study, factor: EnteredFactor, row: Entered) -> Iterator[Part]:
    labels = {key_of(one): f"condition {number}" for number, one in enumerate(factor.row.rows("levels"), 1)}
    labels |= {
        level.key: level.label or level.name for level in factor.typed_levels if level.name or level.label
    }
    wordings = [Input(key, f"For {label}", control="paragraph") for key, label in labels.items()]
    yield Group("value", members=wordings)

    # While the form is being filled from the draft, the row's name is not in the sheet yet.
    text = next((one for one in factor.all_texts if one.row.path == row.path), Text("text", row))
    if pages := _pages_for(study, factor, text):
        for_everyone = (key for key, placed in pages.items() if not placed.is_optional)
        yield Select(
            _name_of_choice(factor),
            "Where people read it",
            options=[
                *((key, f"At the end of {_named(placed)}") for key, placed in pages.items()),
                (_NOWHERE, "I will place it myself"),
            ],
            default=_NOWHERE if factor.old_text(text) else next(for_everyone, _NOWHERE),
        )
    help = f"“Insert…” puts the text into any page, item, task or prompt, as {_pipe(factor, text)}"
    yield Input("key", "Short name of the text", help=help, required=False)


def _pipe(factor: EnteredFactor, text: Text) -> str:
    return f"${{factor.{factor.name or 'NAME'}.{text.name}}}"


def _name_of_choice(factor: EnteredFactor) -> str:
    """Other pages are on offer within participants, so the choice does not carry over."""
    return "block_page" if factor.is_within else "page"


def _pages_for(study: Study, factor: EnteredFactor, text: Text) -> dict[str, PlacedPage]:
    """The pages on which a text can be put, by their numbers. There are none for one that is in use."""
    old_name = factor.saved.name if factor.saved else None
    if any(mention.key == f"factor.{old_name}.{factor.old_text(text)}" for mention in study.mentions):
        return {}
    pages = _text_pages(study)
    if factor.is_within:
        pages = [placed for placed in pages if placed.is_in_block and old_name in study.block_factors]
    return {placed.name.removeprefix("page "): placed for placed in pages}


def _text_pages(study: Study) -> list[PlacedPage]:
    """Those that people see once they have their condition."""
    return [
        placed
        for placed in study.outline
        if isinstance(placed.page, TextPage) and int(placed.location[1]) >= study.pages_before_assignment
    ]


def _named(placed: PlacedPage) -> str:
    assert isinstance(placed.page, TextPage)
    return f"{placed.name}, “{placed.page.title}”"
