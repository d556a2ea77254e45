"""Parts of a draft as text or files: the study's YAML, a task's, a bank, and a questionnaire's wording."""

from collections.abc import Callable, Iterable
from typing import Any

from flask import Blueprint, Response, flash, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.questionnaires.wording import labels_of, reword
from app.domain.study.definition import Study
from app.usecases.authoring.banks import bank_text, read_bank
from app.usecases.authoring.documents import read_document, to_yaml
from app.usecases.authoring.drafts import Conflict, checked, data_of, draft_of, fingerprint, revise
from app.usecases.authoring.study_files import study_from, task_from
from app.usecases.installation import NotFound
from app.web.admin.access import also, who
from app.web.admin.builder.forms.section import questionnaire_places, replace_at
from app.web.admin.replies import as_table, done, download, download_table, kept, typed, upload
from app.web.http.context import installation

blueprint = Blueprint("texts", __name__, url_prefix="/studies/<slug>/design")
FORM = ["GET", "POST"]


@blueprint.get("/study.yaml")
@also("analyst")
def study_file(slug: str) -> Response:
    return download(f"{slug}.yaml", to_yaml(draft_of(installation(), slug)))


@blueprint.route("/file", methods=FORM)
def yaml(slug: str) -> ResponseReturnValue:
    def change(_: Study) -> Study:
        return study_from(read_document(*_given("The text")), installation().worlds, None)

    return _page(
        slug, "yaml", "Replaced the draft from YAML", change, data_of, to_yaml(draft_of(installation(), slug))
    )


@blueprint.get("/task/<name>/task.yaml")
def task_file(slug: str, name: str) -> Response:
    if not (task := draft_of(installation(), slug).task.get(name)):
        raise NotFound(f"The draft has no task “{name}”.")
    return download(f"{name}.yaml", to_yaml(task))


@blueprint.route("/task-file", methods=FORM)
def task(slug: str) -> ResponseReturnValue:
    def change(study: Study) -> Study:
        new = task_from(read_document(*_given("The text")), installation().worlds)
        return checked(installation(), data_of(study.but(tasks=(*study.tasks, new))))

    return _page(slug, "task_file", "Added a task from YAML", change, lambda _: None, back="tasks")


@blueprint.get("/bank.jsonl")
def bank_file(slug: str) -> Response:
    return download(f"{slug}-bank.jsonl", bank_text(draft_of(installation(), slug).questions))


@blueprint.route("/bank", methods=FORM)
def bank(slug: str) -> ResponseReturnValue:
    warnings: list[str] = []

    def change(study: Study) -> Study:
        name, content = _given("The text")
        questions = read_bank(name, as_table(name, content), warnings.append)
        return checked(installation(), data_of(study.but(questions=questions)))

    def part(study: Study) -> object:
        return bank_text(study.questions)

    questions = draft_of(installation(), slug).questions
    return _page(
        slug,
        "bank",
        "Replaced the question bank",
        change,
        part,
        back="bank",
        warnings=warnings,
        questions=questions,
    )


@blueprint.get("/questionnaire/<name>/wording.csv")
def wording_file(slug: str, name: str) -> Response:
    items = _questionnaire(draft_of(installation(), slug), name).items
    rows = [("id", "text", "labels"), *((each.id, each.text, " | ".join(labels_of(each))) for each in items)]
    return download_table(f"{name}-wording.csv", rows)


@blueprint.route("/questionnaire/<name>/wording", methods=FORM)
def wording(slug: str, name: str) -> ResponseReturnValue:
    def change(study: Study) -> Study:
        new, covered = reword(_questionnaire(study, name), as_table(*_given("The text")))
        if typed("published"):
            if rest := [item.id for item in new.items if not item.check and item.id not in covered]:
                raise Refused(
                    f"To mark the wording as published, give it for every item. Missing: {', '.join(rest)}."
                )
            new = new.but(wording="published")
        data = data_of(study)
        replace_at(questionnaire_places(data)[name])(data, new.model_dump(mode="json"))
        return checked(installation(), data)

    def part(study: Study) -> object:
        return _questionnaire(study, name).model_dump(mode="json")

    shown = _questionnaire(draft_of(installation(), slug), name)
    published = kept(
        "published", "This is the published wording", "tick", None, help="The codebook will say so"
    )
    return _page(
        slug,
        "wording",
        f"Replaced the wording of {name}",
        change,
        part,
        back="questionnaires",
        questionnaire=shown,
        published=published,
    )


def _page(
    slug: str,
    template: str,
    what: str,
    change: Callable[[Study], Study],
    part: Callable[[Study], object],
    text: str = "",
    back: str = "file",
    warnings: Iterable[str] = (),
    **page: Any,
) -> ResponseReturnValue:
    """`change` may add to `warnings`, which are shown once it is saved."""
    refusal, status = None, 200
    page |= {
        "problems": [],
        "changes": [],
        "seen": typed("seen") or fingerprint(part(draft_of(installation(), slug))),
    }
    if request.method == "POST":
        try:
            revise(installation(), slug, who(), what, change, typed("seen"), part)
            for warning in dict.fromkeys(warnings):
                flash(warning, "calm")
            return done("Saved to the draft.", "admin.design.section", slug=slug, name=back)
        except Conflict as conflict:
            page |= {"problems": [str(conflict)], "changes": conflict.changes, "seen": conflict.seen}
            status = 409
        except Refused as refused:
            refusal, status = Refused.at("file" if upload() else "text", str(refused)), 422
    fields = [
        kept("file", "Upload a file", "file", refusal, required=False),
        kept("text", "Or paste and edit here", "code", refusal, text),
    ]
    return render_template(f"admin/design/{template}.html", fields=fields, tab=back, **page), status


def _given(name: str) -> tuple[str, bytes | str]:
    return upload() or (name, typed("text"))


def _questionnaire(study: Study, name: str) -> Questionnaire:
    for each in study.all_questionnaires:
        if each.id == name:
            return each
    raise NotFound(f"The draft has no questionnaire “{name}”.")
