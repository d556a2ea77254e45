"""The builder's page for media."""

import io

import pytest

from app.usecases.authoring.drafts import draft_of
from app.web.admin.uploads import MAX_UPLOAD_BYTES
from tests.support.admin import Admin
from tests.support.media import picture, shown, study_text
from tests.support.person import hidden

pytestmark = pytest.mark.slow
RED, BLUE = picture("red"), picture("blue")
PAGE = "/admin/studies/test/design/media"


@pytest.fixture
def page(create, admin):
    create({"study.yaml": study_text("![A cat](img/cat.png)")}, opens=False)
    return admin.visit(PAGE)


def upload(page, files, expect=200):
    chosen = [(io.BytesIO(content), name) for name, content in files.items()]
    return page.press("upload", {"file": chosen}, expect)


def test_uploads_are_listed_with_their_markdown_and_their_uses(page):
    assert "Missing img/cat.png Used in the consent text, page 1" in page.reads
    upload(page, {"Cat.png": RED, "my dog.png": BLUE})
    assert page.message == "Saved 2 files to the draft."
    assert "Missing" not in page.reads
    assert "![Describe it here](<my dog.png>) Not used yet" in page.reads
    assert shown(page.client, page.page) == [RED, BLUE]


def test_a_preview_shows_the_file_that_it_began_with(page):
    upload(page, {"cat.png": RED})
    preview = page.forge(to="preview", cell="all").address
    page.visit(PAGE).press("replace:img/cat.png", file=BLUE)
    assert shown(page.client, page.page) == [BLUE]
    page.press("remove:img/cat.png")
    assert "Missing img/cat.png" in page.reads
    assert shown(page.client, page.visit(preview).page) == [RED]


def test_one_bad_file_keeps_all_from_being_saved(page, installation):
    upload(page, {"cat.png": RED, "plan.png": b"<svg onload='alert(1)'/>"}, expect=422)
    assert "Nothing was saved. plan.png is an SVG drawing" in page.alert
    assert not draft_of(installation, "test").media


def test_the_logo_and_the_accent_are_set_and_survive_other_edits(page, installation):
    upload(page, {"logo.png": RED}).press("look", logo="logo.png", accent="blue", expect=422)
    assert "six hexadecimal digits" in page.error_at("accent") and page.fields["logo"] == "logo.png"
    page.press("look", accent="FC0")
    assert "since text on #ffcc00 would be hard to read" in page.reads
    page.visit("design/consent").save({"title": "Dogs"})
    draft = draft_of(installation, "test")
    assert (draft.title, draft.logo, draft.accent, list(draft.media)) == (
        "Dogs",
        "logo.png",
        "#ffcc00",
        ["logo.png"],
    )
    page.visit(PAGE).press("remove:logo.png")
    assert draft_of(installation, "test").logo is None


def test_only_a_researcher_s_upload_may_be_large(page, app):
    def announcing(client, address, size):
        form = {"csrf_token": hidden(page.page, "csrf_token"), "file": (io.BytesIO(b""), "a.wav")}
        return client.post(address, data=form, environ_overrides={"CONTENT_LENGTH": str(size)})

    too_large = announcing(page.client, PAGE, MAX_UPLOAD_BYTES + 1)
    assert too_large.status_code == 413 and "One upload can have 210 MB" in too_large.text
    assert announcing(page.client, "/admin/studies/test/design/bank", 5_000_000).status_code == 413
    strangers = announcing(app.test_client(), PAGE, 5_000_000)
    assert strangers.status_code == 413 and "Log in to carry on" in strangers.text
    assert announcing(Admin(app, "ann", "analyst").client, PAGE, 5_000_000).status_code == 403
