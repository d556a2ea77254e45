"""Stimuli in study files: tables, recorded runs and their pictures, and the ways in which a study travels."""

import base64
import io
import json

import pytest
from openpyxl import Workbook

from app.domain.base import Refused
from app.domain.study.media import media_checks, missing_names
from app.usecases.authoring.documents import MAX_BYTES, read_study_document
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.study_files import load_study, study_from
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.media import picture, write_files, zipped
from tests.support.studies import preset

pytestmark = pytest.mark.slow
sqlite = pytest.mark.only_on("sqlite")
TABLE = "id,question,picture,alt,answer,topic\ncat,Is it $5 or ${price}?,cat.png,A cat,yes,pets\n"
ODD_TEXTS = [
    "no",
    "1.0",
    "~",
    " lead",
    "\ttab\n x \n\n",
    "nul\0",
    "a\r\nb",
    "\x85\u2028\ufeff",
    "😀: #",
    "...\n",
]


def study(stimuli):
    return f"title: T\nconsent: C\npages: [{{kind: stimuli}}]\nstimuli: {stimuli}\n"


def chat(*texts):
    return {
        "messages": [
            {"role": "system", "content": "Be kind"},
            *({"role": "user", "content": t} for t in texts),
        ]
    }


def loaded(tmp_path, stimuli, files):
    folder = write_files(tmp_path, {"study.yaml": study(stimuli), **files})
    return load_study(str(folder / "study.yaml"), None)


@sqlite
def test_a_list_mixes_stimuli_tables_and_runs_and_their_pictures_become_media(installation, create, caplog):
    address = "data:image/png;base64," + base64.b64encode(picture("blue")).decode()
    run = chat("${answer.none} ![x](y.png)", [{"type": "image_url", "image_url": {"url": address}}])
    entries = "[{id: own, text: Sure, answer: Yes, advice: Hm, advised: no}, data/trials.csv, run.json]"
    files = {
        "data/trials.csv": TABLE,
        "data/cat.png": picture(),
        "run.json": json.dumps(run | {"mood": "good"}),
    }
    assert create({"study.yaml": study(entries), **files}, opens=False).exit_code == 0
    draft = draft_of(installation, "test")
    own, cat, recorded = draft.stimuli
    assert (own.answer, own.advice, cat.text) == ("yes", {"all": "Hm"}, "Is it $5 or ${price}?")
    assert set(draft.media) == {"cat.png", recorded.run.steps[-1].pictures[0].file}
    assert not missing_names(draft)
    assert not draft.mentions
    assert "never shown: topic" in caplog.text
    assert "mood" in caplog.text


@sqlite
def test_launch_names_a_missing_picture(tmp_path):
    [check] = media_checks(loaded(tmp_path, "trials.csv", {"trials.csv": TABLE}))
    assert "“cat.png” in stimulus " in check.detail


@sqlite
def test_runs_are_picked_trimmed_and_marked(tmp_path):
    runs = "\n".join(json.dumps(chat(name, "b", "c", "d")) for name in "xyz")
    picks = "[{run: 3, id: late, faulty: 3, trim: 4-end, text: Look}, {run: 1, outcome: right}]"
    entry = f"{{file: runs.jsonl, trim: system, tags: {{set: a}}, pick: {picks}}}"
    late, first = loaded(tmp_path, entry, {"runs.jsonl": runs}).stimuli
    assert (late.id, late.text, late.tags["set"]) == ("late", "Look", "a")
    assert [step.text for step in late.run.shown_steps] == ["z", "b"]
    assert (late.run.went_right, late.run.faulty_steps, first.run.went_right) == (False, (2,), True)


FAULTS = {
    "none.csv": "line 4: stimuli: there is no file “none.csv”",
    "unchanged": "only in the builder",
    "[bad.csv]": "stimuli[1]: bad.csv: Row 2: answer",
    "[trials.csv, trials.csv]": "two stimuli have the id cat",
    "\n- hedged-advice\n- {id: a, text: A}": "line 6: stimuli[9].answer: give the true answer",
    "[{id: a, text: '${answer.age}', answer: no}]": "there is no item “age”",
    "{file: run.json, pick: [9]}": "pick[1]: the file has no “9”",
    "{file: run.json, pick: {run: 1, faulty: 7}}": "the run has the steps 1 to 2",
    "{file: run.json, pick: {run: 1, faulty: 2, outcome: right}}": "went right",
    "{file: run.json, pick: {run: 1, faulty: 1, trim: 1}}": "step 1 is trimmed",
    "{file: run.json, trim: 1-2}": "every step is trimmed",
    "{file: run.json, picks: 1}": "did you mean pick?",
}


@sqlite
def test_a_fault_is_refused_with_its_place(tmp_path):
    files = {"trials.csv": TABLE, "bad.csv": "question,answer\nA,\n", "run.json": json.dumps(chat("a"))}
    for entry, reason in FAULTS.items():
        with pytest.raises(Refused) as refusal:
            loaded(tmp_path, entry, files)
        assert reason in str(refusal.value)


@sqlite
def test_a_study_that_is_based_on_a_preset_gets_its_table_and_pictures(installation, create):
    create({"study.zip": zipped({"study.yaml": "based_on: spot-the-error"})})
    draft = draft_of(installation, "test")
    assert draft.stimuli == preset("spot-the-error").stimuli
    assert set(draft.media) == {"media/hotels.png", "media/order.png", "media/receipt.png"}


@sqlite
def test_only_stimuli_may_pass_the_size_of_a_file():
    with pytest.raises(Refused, match="more than 1,000,000 characters"):
        read_study_document("study.yaml", f"stimuli: []\ntitle: {'x' * MAX_BYTES}")


@sqlite
def test_half_an_emoji_becomes_the_replacement_character():
    text = study(r'[{id: a, text: "\ud83d\ude00 \ud83d", answer: no}]')
    one = study_from(read_study_document("study.yaml", text), None, None)
    assert one.stimuli[0].text == "😀 \ufffd"


def test_large_stimuli_with_any_text_travel_unchanged(installation, create, admin, planlab, tmp_path):
    steps = [{"text": text} for text in (*ODD_TEXTS, "long " * 410_000)]
    stimuli = json.dumps([{"id": "a", "run": {"steps": steps, "went_right": True}}], ensure_ascii=False)
    for sign in "\x85\u2028\ufeff":
        stimuli = stimuli.replace(sign, f"\\u{ord(sign):04x}")
    create({"study.yaml": study(stimuli)})
    original = draft_of(installation, "test").stimuli
    assert [step.text for step in original[0].run.steps[:-1]] == ODD_TEXTS

    admin.visit("design/consent").save({"title": "Other"}).visit("design/file")
    assert "stimuli: unchanged" in admin.fields["text"]
    admin.press("save", text=admin.fields["text"].replace("Other", "Third"))
    assert draft_of(installation, "test").title == "Third"

    planlab("study", "zip", "test", "--out", tmp_path / "study.zip")
    planlab("export", "test", "--out", tmp_path / "export")
    write_files(tmp_path, {"whole.yaml": to_yaml(draft_of(installation, "test"))})
    for slug, file in {"zip": "study.zip", "export": "export/study.yaml", "whole": "whole.yaml"}.items():
        assert planlab("study", "create", tmp_path / file, "--slug", slug).exit_code == 0
        assert draft_of(installation, slug).stimuli == original


@sqlite
def test_a_zip_file_brings_a_workbook_and_the_pictures_beside_it(installation, create):
    book, file = Workbook(), io.BytesIO()
    for line in TABLE.splitlines():
        book.active.append(line.split(","))
    book.save(file)
    files = {
        "study.yaml": study("data/trials.xlsx"),
        "data/trials.xlsx": file.getvalue(),
        "data/cat.png": picture(),
    }
    create({"study.zip": zipped(files)})
    draft = draft_of(installation, "test")
    assert (list(draft.stimulus), list(draft.media)) == (["cat"], ["cat.png"])
