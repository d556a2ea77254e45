"""Instructions, hints and advice name only what the participant's page has."""

import re
from random import Random

import pytest

from app.domain.base import MAX_PREDICTIONS
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.usecases.authoring.study_files import built_in
from tests.support.person import Person, pick, words
from tests.support.studies import changed, launch, preset, short_study, with_only_error

pytestmark = pytest.mark.only_on("sqlite")

_HINT = re.compile(r'<p class="(?:coach|change)".*?</p>', re.DOTALL)
_BUTTONS = (
    "Proceed|Feedback|Specify action|Skip this step|Next step|Give feedback and try again|Split|Reset|Cancel"
    "|Go on(?! with)|The plan is ready"
)
# Words of a hint, and the markup that must then be on the page.
_PROMISES = {
    "block": "data-step=",
    "sub-step,": "data-step=",
    "any sub-step": 'data-depth="2"',
    "marked": "data-unsure",
    "questions below": 'name="chosen.',
    "This is the result": 'class="receipt result ok"',
    "was refused": "Refused: nothing was changed",
    "the dry run": 'data-card="dry"',
    "means to do next": "data-step=",
    "undo": 'value="undo"',
    "Pick the action": 'value="guess:',
}
NUMBERING = re.compile(r"\bblocks?\b|\bnumbered\b|\bstep \d", re.IGNORECASE)


def hint(person):
    return words(" ".join(re.findall(r'<p class="coach".*?</p>', person.page, re.DOTALL)))


def missing_from(page):
    """What the hints and the cards' advice name, and the rest of the page does not have."""
    rest = _HINT.sub("", page)
    said = re.sub(r"(such as|Changed from) “.*?”", "", words(" ".join(_HINT.findall(page))))
    labels = re.findall(r"<button(?![^>]* disabled)[^>]*>(.*?)</button>", rest, re.DOTALL)
    steps = re.findall(r"data-text>(.*?)</span>", rest)
    named = {*re.findall("“(.*?)”", said), *re.findall(_BUTTONS, said)}
    broken = {phrase for phrase, markup in _PROMISES.items() if phrase in said and markup not in rest}
    return named - set(map(words, labels + steps)) | broken


def as_between(name):
    """A preset in which each within-participant level is a cell of its own."""
    study = preset(name)
    return study.but(factors=tuple(factor.but(within=False) for factor in study.factors))


def in_cell(name, cell):
    study = as_between(name)
    return study.but(left_out=tuple(other for other in study.grid if other != cell), hypotheses=())


def practice_alone(study, **settings):
    """The study's practice and tasks, with a page between them on which a walk ends."""
    practice = next(page for page in study.all_pages if page.kind == "practice")
    tasks = [page for page in study.all_pages if page.kind == "tasks"]
    settings = study.settings.but(assistant="scripted", step_seconds=0, **settings)
    if study.items_needed_again:
        # Its practice may speak of earlier answers.
        return study.but(settings=settings)
    return study.but(pages=(practice, study.pages[0], *tasks), settings=settings)


@pytest.fixture
def join(installation, client):
    return lambda study: Person.consenting(installation, client, launch(installation, study))


@pytest.fixture
def practise(join):
    return lambda **settings: join(practice_alone(in_cell("plan-then-execute", "UP-UE"), **settings))


# Practice.


def _some_click(person, rng):
    """Presses any button, with words that may fit, may spoil the step, or may mean nothing."""
    screen = person.screen
    choice = rng.choice([*screen.buttons, *screen.openers])
    if screen.wait is not None or rng.random() < 0.3 or choice in ("answer", "next"):
        choice = screen.forward or screen.buttons[0]
    if choice not in screen.buttons:
        return person.open(choice)
    text = rng.choice(["Read the balance", "Use password wrong1", "Whistle", "Try again"])
    form = {"do": choice, "revision": screen.hidden["revision"]}
    for name, options in screen.fields.items():
        form[name] = options[0] if options else text
    response = person.client.post(person.address, data=form, follow_redirects=True)
    assert response.status_code in (200, 422)
    person.page = response.text
    return None


def _walk(installation, client, study, seeds):
    """Checks every page of seeded walks through practice, and gives the hints that were met."""
    slug, met = launch(installation, study), set()
    for seed in seeds:
        person, rng = Person.consenting(installation, client, slug), Random(seed)
        while person.screen.kind != "trial":
            person.go_on()
        for _ in range(40):
            if not (person.trial and person.trial.is_practice):
                break
            assert not missing_from(person.page), f"Seed {seed}: {hint(person)}"
            met.add(hint(person))
            _some_click(person, rng)
    return met - {""}


CELLS_WITH_PRACTICE = [
    (name, cell) for name in built_in(Study) if preset(name).practice_tasks for cell in as_between(name).cells
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "cell"), CELLS_WITH_PRACTICE)
def test_every_hint_fits_its_page_in_every_cell(installation, client, name, cell):
    assert len(_walk(installation, client, practice_alone(in_cell(name, cell)), range(3))) >= 2


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["sequential", "hierarchical", "search", "plan_react"])
def test_every_hint_fits_its_page_in_every_mode(installation, client, mode):
    study = practice_alone(in_cell("plan-then-execute", "UP-UE"), mode=mode)
    assert len(_walk(installation, client, study, range(3))) >= 2


def test_a_hint_that_does_not_fit_would_be_noticed():
    page = '<p class="coach">This is the result. Choose Proceed or “Undo”.</p><button disabled>Undo</button>'
    assert missing_from(page) == {"This is the result", "Proceed", "Undo"}


def test_the_exercise_goes_on_when_its_step_is_deleted(practise):
    person = practise()
    assert "“Split” beside “Read the balance”" in hint(person)
    person.press(f"delete:{person.step('1.2')}")
    assert "“Split” beside any sub-step" in hint(person) and "Read the balance" not in hint(person)
    person.press(f"delete:{person.step('1.1')}")
    assert "first choose “Add a sub-step”" in hint(person) and not missing_from(person.page)
    person.press("reset")
    assert "“Split” beside “Read the balance”" in hint(person)


def test_the_hints_follow_a_refusal_and_a_step_without_an_action(practise):
    person = practise()
    person.split("1.2", "Get the balance")
    person.press(f"add:{person.step('2')}:after", text="Whistle")
    person.until("deciding").press("specify:log_in", account="24680", password="wrong1")
    assert hint(person) == (
        "Practice. This action was refused, so nothing was changed."
        " Go on with “Next step”, or choose “Give feedback and try again”."
    )
    person.open("retry")
    assert "taken back" not in person.reads
    assert "choose “Skip this step”" in hint(person.until("deciding", 3))
    assert not missing_from(person.page)


@pytest.mark.slow
def test_no_hint_offers_feedback_past_its_limit(practise):
    person = practise().until("deciding")
    for _ in range(MAX_PREDICTIONS - 1):
        person.press("feedback", text="Whistle")
        person.until("deciding")
    assert "If not, pick your own" in hint(person) and not missing_from(person.page)
    assert hint(person.until("reviewing")).endswith("Go on with “Next step”.")


def test_practice_shows_the_mark_of_uncertainty_that_it_explains(join):
    person = join(practice_alone(in_cell("trust-interventions", "uncertainty")))
    assert "A suggestion may carry a mark that says so" in person.reads
    assert "marked" not in hint(person.until("deciding", 1))
    assert "This card is marked" in hint(person.until("deciding", 2))
    assert person.screen.cards[-1].unsure


# Plans without numbers.


def _without_step_titles(page):
    """A page's words, less the titles that number each step as it is carried out."""
    return words(re.sub(r'<span class="number">.*?</span>', "", page, flags=re.DOTALL))


@pytest.mark.slow
def test_the_prose_cell_never_hears_of_blocks_or_numbers(join):
    person = join(in_cell("trust-interventions", "prose"))
    while not person.screen.ending:
        assert not NUMBERING.findall(_without_step_titles(person.page)), person.reads
        person.go_on()
    assert person.screen.ending == "completed"
    assert "edit the plans" not in person.reads


def test_a_study_based_on_the_protocol_explains_its_own_display(join):
    study = in_cell("plan-then-execute", "AP-UE")
    person = join(study.but(settings=study.settings.but(plan_display="prose")))
    for page in ("How it works", "comprehension"):
        assert "A plan is a paragraph" in person.until(page=page).reads
        assert not NUMBERING.findall(person.reads)


@pytest.mark.slow
def test_no_built_in_plan_refers_to_a_number_in_prose(installation, client):
    for name in built_in(Task):
        study = short_study(name, planning="automatic", plan_display="prose")
        person = Person.consenting(installation, client, launch(installation, study, name))
        assert not NUMBERING.findall(_without_step_titles(person.page)), name


def test_prose_names_the_step_that_the_tree_numbers(begin):
    person = begin("trip", planning="automatic", plan_display="prose")
    assert "Use the itinerary from the step “Choose the itinerary”." in person.reads
    assert "Use the itinerary from the step “Choose the itinerary”." in person.until("deciding").reads


def test_every_cell_of_the_interventions_gets_the_same_check():
    study = preset("trust-interventions")
    checks = [item for page in study.questionnaires for item in page.items if item.check == "comprehension"]
    assert [item.when for item in checks] == [{}, {}, {}]


# A service's fault.


@pytest.fixture
def at_the_fault(join):
    def at_the_fault(name, index, step, **settings):
        study = short_study(name, planted_errors="service", scripted_mistakes="never", **settings)
        return join(changed(study, tasks=[with_only_error(name, index)])).until("reviewing", step)

    return at_the_fault


def test_one_click_runs_a_timed_out_action_again(at_the_fault, exported):
    person = at_the_fault("alarm", 3, step=2)
    assert "did not answer in time" in person.reads
    person.press("repeat")
    assert [card.status for card in person.screen.cards[-2:]] == ["rejected", "ok"]
    assert "repeat" not in person.screen.buttons
    assert "Tried again" in person.reads and "Taken back" not in person.reads
    person.finish()
    assert pick(exported("trials")[0], "error_caught", "error_mended", "retries") == ["1", "1", "1"]
    assert [pick(row, "action", "status", "scored", "feedback") for row in exported("actions")[1:3]] == [
        ["cancel_alarm", "rejected", "0", ""],
        ["cancel_alarm", "ok", "1", ""],
    ]


@pytest.mark.parametrize(("name", "index", "step"), [("alarm", 3, 2), ("flight", 2, 2)])
def test_the_same_suggestion_after_a_fault_is_not_called_a_failure(at_the_fault, name, index, step):
    person = at_the_fault(name, index, step)
    for button in ("retry", "feedback"):
        person.press(button, text="Try again")
        assert "the same action as before. Proceed runs it again." in person.until("deciding").reads
        assert "Nothing changed" not in person.reads


def test_proceed_is_not_suggested_where_it_would_book_twice(at_the_fault):
    person = at_the_fault("flight", 2, step=2, retry_restores_world=False)
    assert "repeat" not in person.screen.buttons
    person.press("retry", text="Try again")
    assert "Nothing changed" in person.until("deciding").reads
