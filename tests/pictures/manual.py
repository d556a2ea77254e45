"""The manual's pictures of participants' pages."""

from contextlib import contextmanager

from tests.pictures.cropping import around
from tests.support.browser import Visitor
from tests.support.studies import launch, one_question, short_study

WATCHING = {"planning": "automatic", "execution": "automatic"}


@contextmanager
def _taking_part(studio, slug, study):
    launch(studio.installation, study, slug)
    with studio.page(1100, 780) as page:
        # A countdown has to stand still.
        page.clock.install()
        yield Visitor(page).consent(f"{studio.url}/s/{slug}")


def _go_on_until(visitor, words):
    while not visitor.page.get_by_text(words).locator("visible=true").count():
        assert not visitor.screen.ending, f"No screen has {words}."
        visitor.answer_all(1)
        visitor.go_on()


def editor(studio):
    with _taking_part(studio, "editor", short_study("currency")) as visitor:
        visitor.page.locator(f'[data-step="{visitor.step("2.1")}"] summary').first.click()
        return around(visitor.page, "main", margin=0)


def preview(studio):
    with _taking_part(studio, "preview", short_study("currency", preview_actions=True)) as visitor:
        visitor.page.get_by_text("Would become").locator("visible=true").first.wait_for()
        return around(visitor.page, "main", margin=0)


def execution(studio):
    with _taking_part(studio, "execution", short_study("office-supplies", planning="automatic")) as visitor:
        _go_on_until(visitor, "Step 6 of 6")
        return around(visitor.page, "main", margin=0)


def countdown(studio):
    study = short_study("customs-fee", **WATCHING, countdown_seconds=5, may_stop=True, may_take_over=True)
    with _taking_part(studio, "veto", study) as visitor:
        _go_on_until(visitor, "Step 2 of 3")
        return visitor.page.screenshot()


def review(studio):
    study = short_study(
        "exam-week", **WATCHING, planted_errors="action", error_timing="early", checkpoints_every=3
    )
    with _taking_part(studio, "review", study) as visitor:
        _go_on_until(visitor, "Roll back to here")
        visitor.page.locator(".review-steps li", has_text="Optician").get_by_role("button").click()
        visitor.box("text").fill("It should be 7 October at 14:00")
        return around(visitor.page, ".review")


def question(studio):
    with _taking_part(studio, "question", one_question("juice")) as visitor:
        visitor.press("start")
        visitor.box("expression").fill("12 * 0.25")
        visitor.click("Calculate")
        return around(visitor.page, "main", margin=0)


PICTURES = {
    f"docs/images/{take.__name__}.png": take
    for take in (editor, preview, execution, countdown, review, question)
}
