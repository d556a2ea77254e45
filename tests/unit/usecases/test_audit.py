import pytest

from app.usecases.audit import StudySentence, is_edit


def test_every_sentence_opens_with_words_that_it_can_be_known_by():
    assert not any(sentence.matches("") for sentence in StudySentence)


@pytest.mark.parametrize(
    "entry",
    [
        "Opened version 2",
        "Paused the study, since its model cannot be used. tiny: no such model",
        "Left p0001 to the exclusion rules",
        "Started a rehearsal with 8 bots",
        "Made bonus file 1, of 2.50 for 3 people",
    ],
)
def test_running_a_study_is_no_edit(entry):
    assert not is_edit(entry)


@pytest.mark.parametrize("entry", ["Edited the draft: Tasks", "Added a task from YAML", "Replaced the draft"])
def test_any_other_entry_is_an_edit(entry):
    assert is_edit(entry)
