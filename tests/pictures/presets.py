"""The gallery's pictures: each preset's most telling screen, cropped to read at the size of a card."""

from functools import partial
from typing import NamedTuple

from app.usecases.authoring.gallery import presets
from app.usecases.authoring.media.intake import taking_in
from app.usecases.authoring.media.loading import preset_with_media
from app.usecases.authoring.studies import create_study
from app.usecases.participation.enrol import enrol_bot, new_nonce
from tests.support.person import MOST_CLICKS, Person

WIDTH, HEIGHT = 720, 450
MARGIN = 14


class Scene(NamedTuple):
    """The picture is of the first screen whose HTML holds all of `marks`, from the element `top` down.

    Practice is passed over. A narrower `window` makes the text larger.
    """

    marks: tuple[str, ...]
    top: str
    window: int = 560


SCENES = {
    "blank": Scene(('data-stage="deciding"', 'data-action="create_event"'), ".card.open", 470),
    "plan-then-execute": Scene(('data-stage="editing"',), ".plan"),
    "hedged-advice": Scene(('class="advice',), "h1", 520),
    "spot-the-error": Scene(("run-picture",), ".judged-step:has(.run-picture)", 660),
    "countdown": Scene(('class="veto', 'data-action="file_claim"'), ".exchange:has(.card.open)", 420),
    "plan-or-chat": Scene(('class="doer',), ".plan"),
    "checkpoints": Scene(("Confirm and go on",), ".review", 600),
    "oversight-blocks": Scene(("Next: Confirm only changes",), "h1", 500),
    "think-first": Scene(('data-stage="plan_questions"',), "#questions", 660),
    "knows-you": Scene(("I have read all",), ".speech", 520),
    "inbox": Scene(('data-stage="deciding"', 'data-action="forward_message"'), ".card.open", 520),
    "simulate-first": Scene(("dry-run",), ".dry-run", 700),
    "trust-interventions": Scene(("tag unsure",), ".exchange:has(.card.open)", 460),
    "longitudinal": Scene(("was not done right",), "form:has(#outcome)", 400),
    "plan-helpfulness": Scene(('class="rivals',), ".eyebrow", 800),
    "replication": Scene(('data-stage="plan_questions"',), "#questions", 660),
}


def photograph(name, studio):
    scene = SCENES[name]
    person = _arrive(studio, name)
    _go_to(person, scene)
    height = scene.window * HEIGHT / WIDTH
    with studio.page(scene.window, 3000, scale=WIDTH / scene.window) as page:
        # A page that goes on by itself has to stand still.
        page.route("**/*", lambda route: route.continue_() if route.request.method == "GET" else None)
        page.goto(studio.url + person.address)
        top = page.locator(scene.top).first.bounding_box()["y"] - MARGIN
        # Near the end of a page, the picture shows more of what is above.
        top = min(top, page.locator("footer").bounding_box()["y"] - height)
        return page.screenshot(clip={"x": 0, "y": top, "width": scene.window, "height": height})


def _arrive(studio, name):
    """A bot in the cell that the card suggests. Its seed makes the picture the same each time."""
    with taking_in(studio.installation) as intake:
        study = preset_with_media(intake, name)
        others = tuple(cell for cell in study.cells if cell != presets()[name].suggested_cell)
        settings = study.settings.but(assistant="scripted")
        create_study(studio.installation, study.but(left_out=others, settings=settings), name)
    token = enrol_bot(studio.installation, name, new_nonce(), "trusting", seed="1")
    return Person(studio.installation, studio.app.test_client(), f"/p/{token}")


def _go_to(person, scene):
    for _ in range(MOST_CLICKS):
        is_practice = person.here.page.definition.kind == "practice"
        if not is_practice and all(mark in person.page for mark in scene.marks):
            return
        assert not person.screen.ending, f"No screen has {scene.marks}."
        if "typed.nickname" in person.screen.fields:
            person.answer(nickname="Sam")
        else:
            person.go_on()
    raise AssertionError(f"Stuck at: {person.reads}")


PICTURES = {f"static/presets/{name}.png": partial(photograph, name) for name in presets()}
