"""Where a study's pictures can show, and what Launch says of the other places."""

from app.domain.question_tasks.question import Question
from app.domain.study.media import media_checks, missing_names
from app.usecases.authoring.study_files import built_in, load_bank
from tests.support.designs import design, form, group, text
from tests.support.surveys import outside


def picture(name):
    return f"![A]({name}.png)"


def item(kind, **fields):
    return {"id": kind, "kind": kind, "text": "Which?", **fields}


def test_every_text_that_shows_a_picture_asks_for_its_file():
    items = [
        item("checkboxes", options=[picture("a")], other=picture("b"), none=picture("c")),
        item("matrix", rows=[picture("d")], labels=["No", picture("e")]),
        item("bipolar", rows=[f"{picture('f')} | {picture('g')}"]),
        item("dropdown", text=picture("h"), options=["x", "y"]),
    ]
    study = design(group(form("f", *items), text("T", picture("i"))), outside(text=picture("j")))
    assert sorted(missing_names(study)) == [f"{name}.png" for name in "abcdefghij"]
    assert [check.title for check in media_checks(study)] == ["A picture, audio or video file is missing"]


def test_launch_warns_of_a_picture_where_none_can_show():
    question = load_bank(min(built_in(Question)), None)[0].but(question=picture("bank"))
    pages = text(picture("title")), form("f", item("dropdown", options=[picture("option"), "None"]))
    study = design(*pages).but(questions=(question,))
    [check] = media_checks(study)
    assert check.title == "A picture stands where none can show" and not missing_names(study)
    assert [check.detail.count(f"“{name}.png”") for name in ("title", "option", "bank")] == [1, 1, 1]
