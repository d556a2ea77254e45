"""The builder's page for a study's language, and for replacing Planlab's phrases."""

import io
from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.languages.catalogues import Wording, wordings
from app.domain.languages.codes import language_name
from app.domain.languages.own_phrases import OwnWords, check_replacement, check_words
from app.domain.languages.phrase_table import Form, forms_of, read_phrases
from app.domain.study.definition import Study
from app.table_files import read_table
from app.usecases.authoring.documents import MAX_BYTES
from app.usecases.authoring.drafts import Conflict, draft_of, fingerprint
from app.usecases.authoring.language_checks import language_checks
from app.usecases.authoring.phrase_places import StudyPhrases, place_of
from app.usecases.authoring.phrases import Audience, audiences, replace_phrases, restore_phrases, set_language
from app.usecases.installation import NotFound
from app.web.admin.access import account_name
from app.web.admin.builder.saving import SaveState
from app.web.admin.forms import AdminForm, QueryForm, SelectField, TextField, UploadField
from app.web.admin.replies import download_table, redirect_with
from app.web.fields import Field
from app.web.http.context import installation

blueprint = Blueprint("language", __name__, url_prefix="/studies/<slug>/design/language")
MOST_LISTED = 50
_SHOWN = (
    ("all", "All, beginning with those replaced"),
    ("replaced", "Replaced"),
    ("english", "Left in English"),
)


class LanguageForm(AdminForm):
    """What any of the page's forms sends."""

    do = TextField()
    seen = TextField()
    language = TextField(
        "Language",
        description="Its English name, such as German, or a code such as de or pt-BR."
        " A region sets numbers and dates",
    )
    file = UploadField(
        "Upload the table", description="CSV or .xlsx. Phrases that it leaves out stay as they are"
    )


class SearchForm(QueryForm):
    find = TextField("Search for words")
    show = SelectField("Phrases")


class Listed(NamedTuple):
    """A row in the list of phrases."""

    english: str
    place: str
    forms: list[Form]
    is_replaced: bool
    # Why this release cannot use the replacement.
    fault: str = ""


@blueprint.route("", methods=["GET", "POST"])
def page(slug: str) -> ResponseReturnValue:
    study, audience = _draft_and_audience(slug)
    form, search = LanguageForm(), SearchForm()
    state = SaveState(fingerprint(audience.phrases(study)))
    if form.is_submitted():
        try:
            return _back(slug, audience, _carry_out(slug, audience, form))
        except Conflict as conflict:
            state = SaveState.after_conflict(conflict)
        except Refused as refusal:
            form.refuse(refusal)
            state = SaveState(state.seen, [] if refusal.fields else [str(refusal)], http_status=422)
    if form.do.data != "language":
        form.language.data = study.language
    search.show.options = _SHOWN
    if search.show.data not in dict(_SHOWN):
        search.show.data = "all"
    found = _listed(study, audience, search.show.data, search.find.data)
    drawn = render_template(
        "admin/design/language.html",
        tab="language",
        study=study,
        name=language_name(study.language),
        checks=list(language_checks(study)),
        audience=audience,
        audiences=audiences(study),
        form=form,
        search=search,
        state=state,
        listed=found[:MOST_LISTED],
        total=len(found),
    )
    return drawn, state.http_status


@blueprint.get("/phrases.csv")
def table(slug: str) -> Response:
    """Every phrase with its present words. Those that the study can show come first."""
    study, audience = _draft_and_audience(slug)
    translator, of_study = audience.translator(study), StudyPhrases(study)
    rows = [
        (wording.english, form.words, form.name, form.note, place_of(wording), of_study.can_show(wording))
        for wording in of_study.shown_first()
        for form in forms_of(wording, translator)
    ]
    name = "-".join(part for part in (slug, "phrases", study.language, *audience) if part)
    return download_table(
        f"{name}.csv", ("phrase", "translation", "form", "note", "where", "in_this_study"), rows
    )


@blueprint.route("/phrase", methods=["GET", "POST"])
def phrase(slug: str) -> ResponseReturnValue:
    study, audience = _draft_and_audience(slug)
    wording = wordings().get(request.args.get("english", ""))
    if not wording:
        raise NotFound("Planlab has no such phrase.")
    forms = forms_of(wording, audience.translator(study))
    state = SaveState(request.form.get("seen") or fingerprint(audience.phrases(study)))
    typed = {
        form.name: " ".join(request.form.get(_box(form), form.words or "").splitlines()).strip()
        for form in forms
    }
    errors = _faults(wording, typed) if request.method == "POST" else {}
    if errors:
        state = SaveState(state.seen, http_status=422)
    elif request.method == "POST":
        words: OwnWords = typed if wording.plural else typed[""]
        try:
            replace_phrases(
                installation(), slug, account_name(), audience, {wording.english: words}, state.seen
            )
            return _back(slug, audience, "Saved to the draft.")
        except Conflict as conflict:
            state = SaveState.after_conflict(conflict)
    fields = [
        Field(_box(form), form.note or "Your words", "paragraph", typed[form.name], errors.get(form.name, ""))
        for form in forms
    ]
    drawn = render_template(
        "admin/design/phrase.html",
        tab="language",
        study=study,
        audience=audience,
        wording=wording,
        place=place_of(wording),
        usual=forms_of(wording, audience.usual_translator(study)),
        fields=fields,
        state=state,
    )
    return drawn, state.http_status


def _draft_and_audience(slug: str) -> tuple[Study, Audience]:
    study = draft_of(installation(), slug)
    audience = Audience(request.args.get("factor", ""), request.args.get("level", ""))
    if audience not in audiences(study):
        raise NotFound("The draft has no such level.")
    return study, audience


def _carry_out(slug: str, audience: Audience, form: LanguageForm) -> str:
    """Does what the button says, and gives the message for that."""
    button, _colon, english = form.do.data.partition(":")
    if button == "language":
        set_language(installation(), slug, account_name(), form.language.data)
    elif button == "upload":
        phrases = _uploaded(form)
        replace_phrases(installation(), slug, account_name(), audience, phrases)
        replaced = len(audience.phrases(draft_of(installation(), slug)))
        counts = f"Phrases read: {len(phrases):,}. Replaced for {audience.label}: {replaced:,}."
        return f"Saved to the draft. {counts}"
    elif button in ("restore", "restore-all"):
        which = english if button == "restore" else None
        restore_phrases(installation(), slug, account_name(), audience, which, form.seen.data)
    else:
        raise Refused("That button is not on this page, so nothing was saved.")
    return "Saved to the draft."


def _uploaded(form: LanguageForm) -> dict[str, OwnWords]:
    upload = form.file.read(MAX_BYTES)
    if not upload:
        raise Refused.at("file", "Choose a file first.")
    try:
        phrases = read_phrases(upload.name, read_table(upload.name, io.BytesIO(upload.content), MAX_BYTES))
    except Refused as refusal:
        raise Refused.at("file", f"Nothing was saved. {refusal}") from None
    if not phrases:
        raise Refused.at("file", f"{upload.name} has nothing in its column translation.")
    return phrases


def _back(slug: str, audience: Audience, message: str) -> ResponseReturnValue:
    return redirect_with(
        message, ".page", slug=slug, factor=audience.factor or None, level=audience.level or None
    )


def _box(form: Form) -> str:
    return f"words.{form.name}" if form.name else "words"


def _faults(wording: Wording, typed: dict[str, str]) -> dict[str, str]:
    faults = {}
    for form, words in typed.items():
        try:
            check_words(wording, words)
        except ValueError as fault:
            faults[form] = str(fault)
    return faults


def _listed(study: Study, audience: Audience, show: str, find: str) -> list[Listed]:
    """Replacements that no longer fit come first, whatever is asked for."""
    own, translator, of_study = audience.phrases(study), audience.translator(study), StudyPhrases(study)
    outdated = {row.english: row for row in _outdated(own)}
    rows = list(outdated.values())
    for wording in of_study.left_in_english(translator) if show == "english" else of_study.shown_first():
        if wording.english in outdated or (show == "replaced" and wording.english not in own):
            continue
        forms = forms_of(wording, translator)
        texts = [wording.english, *(f"{form.english} {form.words or ''}" for form in forms)]
        if find.strip().casefold() in " ".join(texts).casefold():
            rows.append(Listed(wording.english, place_of(wording), forms, wording.english in own))
    # Whoever looks for “Help” wants the button before the sentences that mention it.
    if find:
        return sorted(rows, key=lambda row: (not row.fault, len(row.english)))
    return sorted(rows, key=lambda row: not row.is_replaced)


def _outdated(own: dict[str, OwnWords]) -> Iterator[Listed]:
    for english, words in own.items():
        try:
            check_replacement(english, words)
        except ValueError as fault:
            by_form = {"": words} if isinstance(words, str) else words
            forms = [Form(name, english, [], text) for name, text in by_form.items()]
            yield Listed(english, "", forms, is_replaced=True, fault=str(fault))
