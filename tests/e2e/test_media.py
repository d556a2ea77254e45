"""Media in a browser: uploaded in the builder, and then seen, heard and sought through by a participant."""

import pytest

from app.usecases.authoring.drafts import draft_of
from tests.support.browser import Browsing, inspect
from tests.support.media import VIDEO, picture, sound, study_text, write_files
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow
TEXT = "![A wide chart](Wide chart.png) Listen: ![Rain](rain.wav) ![A film](film.webm) ![A map](map.png)"
FILES = {
    "Wide chart.png": picture("steelblue", size=(1600, 500)),
    "logo.png": picture("darkorange", size=(300, 100)),
    "rain.wav": sound(60),
    "film.webm": VIDEO,
}
_PLAYERS = "[...document.querySelectorAll('audio, video')]"


def test_a_study_gets_its_media_and_its_look_in_the_builder(
    admin, installation, url, new_page, visitor, tmp_path
):
    folder = write_files(tmp_path / "files", FILES | {"study.yaml": study_text(TEXT)})
    researcher = Browsing(new_page()).log_in(url)
    page = researcher.page
    page.goto(f"{url}/admin/new?source=file")
    page.get_by_label("Name of the study").fill("Test")
    page.get_by_label("File", exact=True).set_input_files(folder / "study.yaml")
    researcher.button("Create study").click()
    page.get_by_role("link", name="Pictures and media", exact=True).click()
    page.get_by_label("Add files").set_input_files([folder / name for name in FILES])
    researcher.button("Upload").click()
    page.get_by_text("Saved 4 files").wait_for()
    page.get_by_label("Logo (optional)").select_option("logo.png")
    page.get_by_label("Accent colour").fill("#ff8c00")
    researcher.button("Save").click()
    page.get_by_text("would be hard to read").wait_for()
    inspect(page, "media-builder")

    page.get_by_role("link", name="Review and open").click()
    assert "“map.png” in the consent text" in page.inner_text("main")
    page.locator('[data-action="open"]').click()
    seen = visitor.consent(f"{url}/s/test").page
    wait_for(lambda: seen.evaluate(f"{_PLAYERS}.every(player => player.readyState > 0)"), seconds=10)
    assert seen.get_by_alt_text("A wide chart").evaluate("picture => picture.naturalWidth") == 1600
    assert seen.evaluate(f"{_PLAYERS}.map(player => [player.paused, player.duration])") == [
        [True, 60],
        [True, 4],
    ]
    colour = seen.locator("[data-forward]").evaluate("button => getComputedStyle(button).backgroundColor")
    assert colour == "rgb(168, 92, 0)"
    inspect(seen, "media-page")

    page.get_by_role("link", name="Design").click()
    page.get_by_role("link", name="Pictures and media", exact=True).click()
    researcher.button("Remove film.webm").click()
    page.get_by_text("Removed film.webm").wait_for()
    assert "film.webm" not in draft_of(installation, "test").media


def test_a_player_on_a_page_that_was_swapped_in_can_seek(planlab, url, visitor_in_each_engine, tmp_path):
    folder = write_files(tmp_path, FILES | {"study.yaml": study_text("![Rain](rain.wav)")})
    planlab("study", "create", folder / "study.yaml", "--slug", "test")
    planlab("study", "open", "test")
    page = visitor_in_each_engine.consent(f"{url}/s/test").page
    player = "document.querySelector('audio')"
    wait_for(lambda: page.evaluate(f"{player}.readyState > 0"), seconds=10)
    page.evaluate(f"{player}.currentTime = 55")
    is_there = f"!{player}.seeking && {player}.readyState > 1 && Math.round({player}.currentTime) == 55"
    wait_for(lambda: page.evaluate(is_there), seconds=10)
