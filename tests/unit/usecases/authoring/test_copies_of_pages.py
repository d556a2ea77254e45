"""What the rules and pipes in a page's copy name."""

from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.page_copies import copy_of
from tests.support.designs import design, form, written


def test_every_spelling_of_a_pipe_follows_and_no_other_text_changes():
    words = '${Answer.name} ${ answer . name } $${answer.name} "answer.name"'
    follow_up = written("why", text=words, when={"answer.name": {"answered": True}})
    data = data_of(design(form("about", written("name"), follow_up)))
    copied = copy_of(data["pages"][0], data)["questionnaire"]["items"][1]
    assert copied["text"] == '${answer.name_2} ${answer.name_2} $${answer.name} "answer.name"'
    assert copied["when"] == {"answer.name_2": {"answered": True}}
