"""Finding and checking the files that lie beside a study file."""

import unicodedata

import pytest

from app.usecases.authoring.drafts import draft_of
from tests.support.media import picture, shown, sound, stored_counts, study_text, write_files

pytestmark = pytest.mark.slow
RED, BLUE = picture("red"), picture("blue")
ASKS = "id: {0}\ntitle: Q\nintro: '![One](pic.png)'\nitems: [{{id: {0}_a, kind: text, text: Why}}]"


def asking(*files):
    pages = ", ".join(f"{{kind: questionnaire, questionnaire: {file}}}" for file in files)
    return f"title: Cats\nconsent: Agree?\npages: [{pages}]"


def test_names_are_found_as_people_write_them(create, installation, client):
    written = [
        "Bilder/Käse Brot (1).png",
        "<Bilder/Käse Brot (1).png>",
        "./bilder/KÄSE BROT (1).PNG",
        "Bilder\\Käse Brot (1).png",
        "Bilder/K%C3%A4se%20Brot%20(1).png",
    ]
    on_a_mac = unicodedata.normalize("NFD", written[0])
    created = create({"s.yaml": study_text(" ".join(f"![A]({name})" for name in written)), on_a_mac: RED})
    assert shown(client, client.get("/s/test").text) == [RED] * len(written)
    assert list(draft_of(installation, "test").media) == [written[0]]
    assert not created.stderr


def test_a_picture_may_lie_beside_a_questionnaire_file(create, installation):
    create({"study.yaml": asking("parts/q.yaml"), "parts/q.yaml": ASKS.format("q"), "parts/pic.png": RED})
    assert list(draft_of(installation, "test").media) == ["pic.png"]


def test_one_name_for_two_pictures_is_refused(refusal):
    files = {"a/q.yaml": ASKS.format("a"), "a/pic.png": RED, "b/q.yaml": ASKS.format("b"), "b/pic.png": BLUE}
    assert "which differ. Rename one." in refusal({"study.yaml": asking("a/q.yaml", "b/q.yaml")} | files)


def test_nothing_is_read_from_outside_the_folder(create, installation, tmp_path):
    outside = write_files(tmp_path, {"private/secret.png": RED, "test/in.png": BLUE}) / "private"
    (tmp_path / "test" / "link.png").symlink_to(outside / "secret.png")
    (tmp_path / "test" / "linked").symlink_to(outside)
    (tmp_path / "test" / "alias.png").symlink_to("in.png")
    names = ["../private/secret.png", "%2e%2e/private/secret.png", "..\\private\\secret.png", "link.png"]
    names += ["linked/secret.png", outside / "secret.png", "alias.png"]
    created = create({"study.yaml": study_text(" ".join(f"![A]({name})" for name in names))})
    assert list(draft_of(installation, "test").media) == ["alias.png"]
    assert "is missing" in created.stderr and "lies outside" in created.stderr


def test_a_refused_file_leaves_nothing_behind(refusal, installation):
    files = {"study.yaml": study_text("![A](a.png) ![B](b.png)"), "a.png": RED, "b.png": "<script></script>"}
    assert "b.png is no picture, audio or video" in refusal(files)
    assert stored_counts(installation) == (0, 0)


def test_too_much_in_all_is_refused_before_anything_is_read(refusal, tmp_path):
    write_files(tmp_path / "test", {"0.wav": sound()})
    for number in range(5):
        with (tmp_path / "test" / f"{number}.wav").open("ab") as file:
            file.truncate(45_000_000)
    text = " ".join(f"![A]({number}.wav)" for number in range(5))
    assert "225.0 MB, and the limit is 200 MB" in refusal({"study.yaml": study_text(text)})


def test_an_accent_that_yaml_takes_for_a_comment_is_refused(refusal):
    said = refusal({"study.yaml": study_text(more="accent: #aa0000")})
    assert 'line 4: accent: # begins a comment, so put quotes around it: "#aa0000"' in said


def test_a_study_that_names_an_svg_drawing_loads_without_it_and_launch_says_so(create, installation, planlab):
    create({"study.yaml": study_text("![A plan](plan.svg)"), "plan.svg": b"<svg onload='alert(1)'/>"})
    assert draft_of(installation, "test").media == {}
    assert "An SVG drawing is not shown" in planlab("study", "check", "test").stdout
