"""The pages of studies that people and bots have taken part in, with ratings, pay and reports."""

from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import create_study
from app.usecases.fieldwork.people import decide
from app.usecases.fieldwork.rehearsal import note_rehearsal, send_bots
from app.usecases.participation.withdrawal import erase_participant
from tests.support.admin import Admin
from tests.support.person import Person
from tests.support.rubrics import DEPTH, reasons
from tests.support.studies import (
    changed,
    from_prolific,
    go_idle,
    launch,
    on_prolific,
    one_question,
    preset,
    prolific_id,
    short_study,
)
from tests.tour.stop import Stop, action, stops_in

_FIELD = "/studies/field"
_RUBRIC = "/studies/survey/rubrics/depth"

STOPS = [
    Stop("studies", ""),
    Stop("new-from-clone", "/new?source=clone:field"),
    Stop("accounts", "/accounts"),
    Stop("changes", "/changes"),
    *stops_in("field", "", "participants", "participants/p0002", "participants/p0001/trials/1/2"),
    Stop("field-bots", f"{_FIELD}?bots=1"),
    *stops_in("field", "launch", "versions/1", "materials", "delete", "ratings"),
    Stop("field-rate", f"{_FIELD}/ratings", (action("rate"),), "admin.ratings.rate"),
    Stop("field-settle", f"{_FIELD}/ratings", (action("settle"),), "admin.ratings.settle"),
    *stops_in("blocked", "launch"),
    *stops_in("advice", "", "participants/bot0001", "data"),
    *stops_in("bank", "participants/p0001"),
    Stop("bank-replay", "/studies/bank/participants/p0001", ("a[href*='/pages/']",), "admin.people.question"),
    *stops_in("survey", "ratings", "rubrics/depth"),
    Stop("survey-rate", _RUBRIC, (action("rate"),), "admin.text_ratings.rate"),
    Stop("survey-settle", _RUBRIC, (action("settle"),), "admin.text_ratings.settle"),
    Stop("as-rater", "", account="one"),
    Stop("as-rater-done", f"{_RUBRIC}/rate", account="one"),
    Stop("as-rater-refused", f"{_FIELD}/data", account="one", status=403),
    Stop("as-analyst", f"{_FIELD}/participants", account="reader"),
    # These wait for jobs, which have had the time of the other stops.
    Stop("field-download", f"{_FIELD}/data", ("a[href*='/downloads/']",), "admin.downloads.show"),
    *stops_in("field", "data", "pay", "results"),
    *stops_in("modes", "evaluation"),
]


def set_up(studio, model):
    installation, admin = studio.installation, Admin(studio.app)
    create_study(installation, short_study("team-dinner", "alarm"), "modes")
    admin.visit("/admin/studies/modes/evaluation").press("run")
    create_study(installation, changed(preset("blank"), recruiting={"platform": "prolific"}), "blocked")
    raters = [Admin(studio.app, name, "rater") for name in ("one", "two")]
    Admin(studio.app, "reader", "analyst")

    _run_a_paid_study(studio)
    for rater, quality in zip(raters, "43", strict=True):
        rater.visit(f"/admin{_FIELD}/rate")
        while quality in rater.buttons:
            rater.press(quality)
    admin.visit(f"/admin{_FIELD}/results").press("run", bots="on")
    admin.visit(f"/admin{_FIELD}/data").press("export.zip")
    lines = [f"{number:024},{prolific_id(number)},APPROVED" for number in (1, 2, 20)]
    submissions = "\n".join(["Submission id,Participant id,Status", *lines])
    admin.visit(f"/admin{_FIELD}/pay").press("compare", file=submissions.encode())
    revise(installation, "field", "admin", "Edited the draft", lambda draft: draft.but(target=8))

    _rehearse(studio, launch(installation, preset("hedged-advice"), "advice"))
    solver = _arrive(studio, launch(installation, one_question(), "bank"))
    solver.press("start")
    solver.press("check", answer="7")
    launch(installation, reasons(DEPTH), "survey")
    for text in ("It was quicker", "The plan named each step, so I could check the amounts beforehand."):
        _arrive(studio, "survey").answer(why=text)
    for rater, level in zip(raters, "12", strict=True):
        rater.visit(f"/admin{_RUBRIC}/rate").press(level).press(level)


def _run_a_paid_study(studio):
    """Some finish, and one each is excluded, fails a check, drops out, takes part still and is erased."""
    installation = studio.installation
    pay = {"per_good_plan": "0.25", "per_correct_execution": "0.5"}
    launch(installation, changed(on_prolific(preset()), target=5, pay=pay), "field")
    *finishers, failing, idle, _, erased = (_arrive(studio, from_prolific(n, "field")) for n in range(1, 8))
    for person in finishers:
        if person.until(page="task 1").trial.stage == "editing":
            person.press("edit:1", text="Sign in first")
        person.finish()
    failing.until(page="comprehension").answer(check_actions="all")
    failing.answer(check_actions="all")
    go_idle(installation, idle)
    erase_participant(installation, "field", "admin", erased.here.row.pseudonym)
    decide(installation, "field", "admin", "p0002", False, "A colleague")
    _rehearse(studio, "field")


def _arrive(studio, link):
    return Person.consenting(studio.installation, studio.app.test_client(use_cookies=False), link)


def _rehearse(studio, slug, count=2):
    outcome = send_bots(
        studio.installation, slug, studio.app, count=count, seed=0, concurrency=1, on_finished=lambda *_: None
    )
    note_rehearsal(studio.installation, slug, count, outcome)
