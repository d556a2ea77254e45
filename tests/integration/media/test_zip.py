"""A study with its media as one ZIP file."""

import io
import zipfile

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study, delete_study
from app.usecases.authoring.study_files import load_study
from tests.support.media import picture, shown, study_text, write_files, zipped
from tests.support.studies import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]
RED, BLUE = picture("red"), picture("blue")
CAT = {"study.yaml": study_text(), "cat.png": RED}


def with_raw_name(name):
    """A ZIP file that gives its picture's name as these bytes, and does not say in which encoding."""
    stand_in = "x" * len(name)
    return zipped({"study.yaml": study_text("![A](Bär.png)"), stand_in: RED}).replace(stand_in.encode(), name)


def with_password():
    content = bytearray(zipped(CAT))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


def test_a_study_comes_back_from_its_zip_file(create, installation, planlab, client, tmp_path):
    create({"s.yaml": study_text("![A](img/Bär 1.png)", "logo: l.png"), "img/Bär 1.png": RED, "l.png": BLUE})
    original = draft_of(installation, "test")
    assert (
        "has no version 2" in planlab("study", "zip", "test", "--out", tmp_path / "z", "--version", 2).stderr
    )
    assert not list(tmp_path.glob("z*"))
    assert planlab("study", "zip", "test", "--out", tmp_path / "out.zip", "--version", 1).exit_code == 0
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert archive.namelist() == ["study.yaml", "img/Bär 1.png", "l.png"]
        archive.extractall(tmp_path / "unpacked")
    delete_study(installation, "test", "admin", "test")

    create({"study.zip": (tmp_path / "out.zip").read_bytes()}, "again")
    assert draft_of(installation, "again") == original
    assert shown(client, client.get("/s/again").text) == [BLUE, RED]

    write_files(tmp_path / "unpacked", {"l.png": RED})
    create({"study.yaml": (tmp_path / "unpacked" / "study.yaml").read_bytes()}, "unpacked")
    assert shown(client, client.get("/s/unpacked").text) == [RED, RED]


AS_PEOPLE_MAKE_THEM = {
    "macOS": zipped(
        {
            "My study/": "",
            "My study/Pilot.YML": study_text(),
            "My study/Cat.PNG": RED,
            "My study/.DS_Store": "x",
            "My study/._Pilot.YML": "\0",
            "__MACOSX/My study/._Pilot.YML": "\0",
        }
    ),
    "backslashes": zipped({"s\\": "", "s\\study.yaml": study_text("![A](i/cat.png)"), "s\\i\\cat.png": RED}),
    "dot": zipped({f"./{name}": content for name, content in CAT.items()}),
    "old Windows": with_raw_name("Bär.png".encode("cp850")),
    "unmarked UTF-8": with_raw_name("Ba\u0308r.png".encode()),
    "other files": zipped(CAT | {"notes/study.yaml": "[", "run.exe": "MZ", "draft.yaml": study_text("No")}),
}


@pytest.mark.parametrize("kind", AS_PEOPLE_MAKE_THEM)
def test_zip_files_as_people_make_them_work(kind, create, client):
    create({"upload": AS_PEOPLE_MAKE_THEM[kind]})
    assert shown(client, client.get("/s/test").text) == [RED]


def test_a_zip_file_may_hold_all_that_the_study_names(create, installation):
    study = """
    title: Cats
    consent: Agree?
    questions: bank.csv
    phrases: Words.CSV
    tasks: [Parts\\Mine.yaml, alarm]
    pages: [{kind: questionnaire, questionnaire: ./q.yaml}, {kind: tasks}, {kind: questions}]
    """
    files = {
        "top/main.yaml": study,
        "top/q.yaml": "id: q\ntitle: Q\nintro: '![A](pic.png)'\nitems: [{id: why, kind: text, text: Why}]",
        "top/parts/mine.yaml": (ROOT / "tasks" / "balance.yaml").read_text(),
        "top/words.csv": "phrase,translation\nContinue,Onwards\n",
        "top/parts/pic.png": RED,
        "top/bank.csv": "question,answer,plan_a,plan_b\nTwo and two?,4,1. Add them,1. Count them\n",
    }
    create({"study.zip": zipped(files)})
    draft = draft_of(installation, "test")
    assert draft.phrases == {"Continue": "Onwards"}
    assert (list(draft.task), len(draft.questions), list(draft.media)) == (
        ["balance", "alarm"],
        1,
        ["pic.png"],
    )


def test_a_study_in_a_zip_file_cannot_name_a_file_on_the_disk(refusal, tmp_path):
    task = write_files(tmp_path, {"task.yaml": (ROOT / "tasks" / "balance.yaml").read_text()}) / "task.yaml"
    for name in (task, f"{'../' * 12}{task}"):
        study = f"title: T\nconsent: C\npages: [{{kind: tasks}}]\ntasks: ['{name}']"
        assert f"line 4: tasks[1]: “{name}” is not in the ZIP file" in refusal(
            {"z": zipped({"s.yaml": study})}
        )


REFUSED = {
    "holds no study file": lambda: zipped({"cat.png": RED}),
    "both a.yaml and b.yaml hold a study": lambda: zipped({"a.yaml": study_text(), "b.yaml": study_text()}),
    "damaged or incomplete": lambda: zipped(CAT)[:-30],
    "cat.png is damaged": lambda: zipped(CAT, zipfile.ZIP_STORED).replace(b"IHDR", b"XXXX"),
    "has a password": with_password,
    "unusual method": lambda: zipped(CAT, zipfile.ZIP_BZIP2),
    "“../cat.png” leads out": lambda: zipped(CAT | {"../cat.png": RED}),
    "5,000 entries": lambda: zipped(CAT | {str(number): "" for number in range(5_000)}),
    "cat.png is too large": lambda: zipped(CAT | {"cat.png": bytes(51_000_000)}),
    "unpack to more than 50 MB": lambda: zipped({"study.yaml": bytes(51_000_000)}),
    "study.zip: parts/q.yaml, line 2": lambda: zipped(
        {"study.yaml": study_text(more="plan_questions: parts/q.yaml"), "parts/q.yaml": "id: q\ntitel: Q"}
    ),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_faulty_zip_file_is_refused_with_its_cause(reason, refusal):
    assert reason in refusal({"study.zip": REFUSED[reason]()})


def test_the_admin_pages_take_and_give_a_zip_file(admin, installation):
    admin.visit("/admin/new?source=file").press(
        "create", slug="test", file=zipped({"study.yaml": study_text()})
    )
    assert "The study lacks cat.png" in admin.message
    admin.visit("design/file").press("save", file=zipped(CAT))
    with admin.client.get("/admin/studies/test/design/study.zip") as reply:
        assert zipfile.ZipFile(io.BytesIO(reply.data)).read("cat.png") == RED
    admin.visit("design/file").press("save", file=zipped(CAT)[:-30], expect=422)
    assert "damaged" in admin.error_at("file")
    admin.visit("design/file").press("save", text=study_text(more="alpha: 0.05"))
    assert list(draft_of(installation, "test").media) == ["cat.png"]


@pytest.mark.parametrize("preset", ["oversight-blocks", "plan-helpfulness"])
def test_a_study_too_large_for_one_file_is_zipped_in_parts(
    installation, planlab, tmp_path, monkeypatch, preset
):
    monkeypatch.setattr("app.usecases.authoring.media.zip_writing.MAX_BYTES", 1000)
    create_study(installation, load_study(preset, None), "test")
    assert planlab("study", "zip", "test", "--out", tmp_path / "out.zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        sizes = [entry.file_size for entry in archive.infolist()]
    assert sizes[0] < sum(sizes) / 2
    result = planlab("study", "create", tmp_path / "out.zip", "--slug", "again")
    assert result.exit_code == 0, result.stderr
    assert draft_of(installation, "again").model_dump() == draft_of(installation, "test").model_dump()
