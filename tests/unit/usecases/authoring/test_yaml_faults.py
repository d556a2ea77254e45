"""A slip in a YAML file is refused with the file, the line and the true cause."""

import pytest

from app.domain.base import Refused
from app.usecases.authoring.documents import Faulty, read_document
from app.usecases.authoring.study_files import study_from

START = "title: Mine\nconsent: Café\n"
PAGES = "pages: [{kind: tasks}]\ntasks: [alarm, currency]\n"


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (f"{START}debrief: é\x0b".encode(), r"line 3: .* control character \(U\+000B\) in column 11"),
        (f"{START}debrief: \x00".replace("\n", "\r\n"), r"line 3: .* control character \(U\+0000\)"),
        (START.encode("cp1252"), "line 2: this is not UTF-8"),
        (f"{START}settings:\n\tplanning: user\n", "line 4: .* indented with a tab"),
        (f"{START}debrief:\u00a0Bye\ntarget: 3\n", "line 3: .* no-break space"),
        (f"{START}settings:\n\u00a0\u00a0planning: user\n", "line 4: .* no-break space"),
        (f"{START}title: Again\n", "line 3: title: this field is given twice, first on line 1"),
        (f'{START}debrief: "Bye\ntarget: 3\n', "line 3: .* never closed"),
        (f"{START}tasks: [alarm\ntarget: 3\n", "line 3: .* bracket"),
        (f"{START}target 3\nalpha: 0.05\n", "line 3: .* no colon"),
        (f"{START}---\ntarget: 3\n", "line 3: a second document"),
        (f"{START}settings:\n  <<: usual\n", "line 4: settings.<<: this takes the fields of another place"),
        (f"{START}settings: &own\n  <<: *own\n", "line 4: .* nested more than"),
    ],
)
def test_a_slip_is_refused_at_its_line(content, refusal):
    with pytest.raises(Refused, match=f"^own.yaml, {refusal}"):
        read_document("own.yaml", content)


@pytest.mark.parametrize(
    "content", [START.encode("utf-16"), START.encode("utf-8-sig"), f"```yaml\n{START}```\n"]
)
def test_other_ways_to_save_or_copy_a_file_are_read(content):
    assert read_document("own.yaml", content).data == {"title": "Mine", "consent": "Café"}


def test_a_merge_key_gives_the_fields_that_a_place_lacks():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\nd: {'<<': text}\n"
    document = read_document("own.yaml", text)
    assert document.data["c"] == {"x": "3", "y": "1", "z": "2"}
    assert document.data["d"] == {"<<": "text"}
    assert (document.lines["c", "x"], document.lines["c", "z"]) == (4, 2)


def test_merges_that_multiply_count_against_the_limit():
    levels = (f"a{n}: &a{n} {{<<: [{', '.join([f'*a{n - 1}'] * 9)}]}}" for n in range(1, 15))
    with pytest.raises(Refused, match="more than 100,000 values"):
        read_document("own.yaml", "a0: &a0 {x: 1}\n" + "\n".join(levels))


def refusal_of(text):
    with pytest.raises(Faulty) as refused:
        study_from(read_document("own.yaml", START + PAGES + text), None, None)
    return refused.value


def test_two_settings_that_clash_are_both_named_where_they_are_set():
    factor = "factors:\n- name: asked\n  levels:\n    all: {}\n    some:\n      approval: risky\n"
    refusal = refusal_of(f"settings:\n  execution: automatic\n{factor}")
    assert set(refusal.faults) == {("factors", 0, "levels", "some", "approval"), ("settings", "execution")}
    assert str(refusal).startswith("own.yaml, line 12: ") and str(refusal).endswith("(see also line 6)")


@pytest.mark.parametrize(
    "text", ["settings: {planing: user}", "factors: [{name: a, levels: {b: {planing: user}, c: {}}}]"]
)
def test_a_misspelt_setting_is_given_its_name(text):
    assert str(refusal_of(text)).endswith("planing: there is no such field; did you mean planning?")


def test_a_value_of_the_wrong_kind_is_told_in_plain_words():
    rule = "plan_questions: {id: a, title: A, items: [{id: b, kind: text, text: B, when: {planning: me}}]}"
    assert str(refusal_of(rule)).endswith("planning: this should be automatic or user")
    assert str(refusal_of("target: many")).endswith("line 5: target: this should be a whole number, like 3")
