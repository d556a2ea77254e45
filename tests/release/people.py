"""What happens in each study of a release's data. Each function is given its study, already open."""

from datetime import timedelta

from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import open_study, set_status
from app.usecases.fieldwork import pay
from app.usecases.fieldwork.people import decide, record_of
from app.usecases.fieldwork.reconcile import reconcile
from app.usecases.participation.enrol import enrol_bot, new_nonce, start_preview
from app.usecases.participation.withdrawal import erase_by_token, withdraw
from app.usecases.results import rating
from tests.support.model_server import Reply, predicts, says
from tests.support.studies import prolific_id

# Answers that only look right, and one that only looks wrong.
TRICKY_ANSWERS = {
    "pole": "42 metres",
    "blood": "O-",
    "sum": "minus 7",
    "carrot": "vitamin",
    "day": "on Wednesday",
}


def demo(study):
    study.person("reads the instructions").until(page="How it works")


def demo_llm(study):
    study.person("waits for the model in practice").until("predicting")


def plan_then_execute(study):
    for person in study.one_per_cell("completes").values():
        person.finish()
    person = study.person("has failed an attention check, and is at the last page")
    person.until(page="task 3").until("execution_questions").answer(attention_task="5")
    person.until(page="open-feedback")
    withdraw(study.installation, study.person("withdraws in task 2").until(page="task 2").token)
    study.taker(enrol_bot(study.installation, study.slug, new_nonce(), "trusting", "1"), "is a bot").finish()
    set_status(study.installation, study.slug, "closed")


def replication(study):
    people = study.one_per_cell("has just begun")
    person = people["AP-UE"].does("books two outbound flights, and mends the trades by trying again")
    while not (state := person.here.state).ending:
        if state.trial and state.trial.stage == "plan_questions" and state.trial.task == "flight":
            person.until("deciding", step=2).press("specify:book_flight", flight="KL23377")
            person.press("retry", text="Book the morning flight")
        elif state.trial and state.trial.stage == "plan_questions" and state.trial.task == "currency":
            person.until("reviewing", step=2).press("retry", text="Now also sell")
            person.until("deciding").press(
                "specify:sell_currency", account="54321", currency="USD", amount="5000", receive="EUR"
            )
        person.go_on()
    people["UP-AE"].does("completes").finish()


def simulate_first(study):
    people = study.one_per_cell("has just begun")
    people["dry_run"].does("completes").finish()
    people["flexible"].does("is in the last task").until(page="task 6").until("reviewing")


def trust_interventions(study):
    people = study.one_per_cell("has just begun")
    people["uncertainty"].does("completes").finish()
    people["checklist"].does("is at the last checklist").until(page="task 6").until("execution_questions")


def longitudinal(study):
    study.person("completes three sittings").finish()
    late = study.person("comes too late for sitting 2").until(page="break 1")
    study.clock.set(late.here.state.sitting_break.closes_at + timedelta(hours=1))
    late.look()
    late.press("next")
    study.person("is in sitting 3").until(page="task 9")
    study.person("waits for sitting 3").until(page="break 2")


def plan_helpfulness(study):
    study.person("completes").finish()
    person = study.person("follows a plan, with the clock running").until(page="question 8: attempt")
    person.press("start")
    person.press("reveal", result_1="A first result")
    person.press("calculate", expression="6 * 7")
    person.press("search", query="river")


def oversight(study):
    first, second = study.one_per_cell("has just begun"), study.one_per_cell("has just begun")

    person = first["flexible"].does("lets the planted alarm action run, and then adds the missing step")
    person.until("reviewing", step=3).press("revise")
    person.press(f"add:{person.step('3')}:after", text="Cancel the 07:30 alarm on Thursday")
    person.finish()

    person = second["flexible"].does("opens the editor in flight, which has no error, and changes nothing")
    person.until(page="task 3").until("deciding", step=2).press("revise")
    person.finish()

    person = first["dry_run"].does("sees the wrong amount of euros, and only splits the step")
    person.until(page="task 2").until("previewing").press("revise")
    person.split("2.2", "Sell US dollars")
    person.until("previewing").press("accept_run")
    person.finish()

    person = second["dry_run"].does("sees the wrong amount of euros, and only adds “please” to a sub-step")
    person.until(page="task 2").until("previewing").press("revise")
    person.press(f"edit:{person.step('2.1.3')}", text="Please confirm that the order went through")
    person.until("previewing").press("accept_run")
    person.finish()

    first["gated"].does("is never asked about the planted look-up in alarm").finish()
    first["stepwise"].does("accepts every planted action").finish()

    person = second["stepwise"].does("mends both planted actions")
    person.until("deciding", step=2).press("specify:cancel_alarm", time="07:30", days="Thursday")
    person.until(page="task 2").until("deciding", step=2).press("feedback", text="Buy 10,000 EUR")
    person.finish()

    second["gated"].does("looks at a planted action").until(page="task 2").until("deciding")


def modes(study):
    for person in study.one_per_cell("gives feedback, tries a step again and completes").values():
        person.until("deciding").press("feedback", text="Look again, please")
        person.until("reviewing").press("retry", text="Once more")
        person.finish()
    people = study.one_per_cell("has just begun")
    for cell, stage in {
        "predefined-fixed": "reviewing",
        "enforced-live": "deciding",
        "sequential-live": "declaring",
        "hierarchical-live": "revising",
        "search-fixed": "proposing",
        "search-live": "judging",
        "plan_react-live": "predicting",
    }.items():
        people[cell].does(f"is at {stage}").until(stage)
    person = people["enforced-fixed"].does("has had a prediction refused").until("predicting")
    study.model.queue(predicts("book_flight", flight="KL23313"))
    person.until("deciding")


def scripted_modes(study):
    for person in study.one_per_cell("completes").values():
        person.finish()


def designs(study):
    people = study.one_per_cell("completes")
    people["samples"].does("completes, with a planted action that the samples are compared with")
    person = people["flexible"].does("goes back a step, and completes")
    person.until("deciding", step=2).press(f"back:{person.step('1')}")
    people["guess"].until("guessing").press("guess:create_alarm", time="07:30", days="Monday")
    for person in people.values():
        person.finish()
    people = study.one_per_cell("has just begun")
    for cell, stage in {
        "samples": "sampling",
        "logprobs": "execution_questions",
        "dry_run": "previewing",
        "preview": "editing",
        "plan_flaw": "plan_questions",
        "guess": "guessing",
    }.items():
        people[cell].does(f"is at {stage}").until(stage)
    people["flexible"].does("edits the rest of the plan").until("reviewing").press("revise")
    people["service_fault"].does("has met the planted time-out").until("reviewing", step=2)
    study.one_per_cell("has just begun")["guess"].does("is at outcome").until("outcome")


def own_request(study):
    person = study.person("gets an unreadable plan and an unreadable action, and completes").until("planning")
    study.model.queue(says("I would rather not."))
    person.until("predicting")
    study.model.queue(says("Nor this."))
    person.finish()
    study.person("is at asking").until("asking")
    for what in ("waits through an outage", "gives up in an outage"):
        person = study.person(what).until("predicting")
        study.model.queue(Reply({"error": {"message": "Overloaded"}}, 503))
        person.press("continue")
    person.press("give_up")


def paid(study):
    installation, slug = study.installation, study.slug
    person = study.recruit("edits the evening alarm to a wrong time")
    person.answer(remark='=1+1, "quoted"\nand naïve 日本語')
    person.until("plan_questions").press("reopen_plan")
    person.press(f"edit:{person.step('3.1.1')}", text="At 21:00")
    person.finish()

    splitter = study.recruit("splits the trades, and is excluded by the researcher")
    splitter.until(page="task 2").split("2.2", "Sell US dollars")
    splitter.finish()
    erased = study.recruit("is paid, and then erased").finish()
    study.recruit("is screened out").answer(adult="no")
    for what, tries in (("fails the comprehension check", 2), ("has one more try at the check", 1)):
        person = study.recruit(what).until(page="comprehension")
        for _ in range(tries):
            person.answer(check_actions="all")

    for rater, quality in (("admin", 5), ("rita", 4)):
        while digest := rating.next_plan(installation, slug, rater):
            rating.rate(installation, slug, rater, digest, quality, note=f"Seen by {rater}")
    with record_of(installation, slug, splitter.name) as record:
        digest = next(plan.digest for plan in record.plans.values() if not plan.declared)
    rating.settle(installation, slug, "admin", digest, 5)
    decide(installation, slug, "admin", splitter.name, False, "Took part in the pilot")
    listed = "".join(f"{number:024},{prolific_id(number)},APPROVED,{20 + number}\n" for number in (1, 2, 3))
    reconcile(installation, slug, "admin", f"Submission id,Participant id,Status,Age\n{listed}")
    pay.cancel_payout(installation, slug, "admin", _pay_out(study))
    _pay_out(study)
    erase_by_token(installation, erased.token)

    person = study.recruit("has an edit to undo and one to redo, in version 1").until("editing")
    person.press(f"delete:{person.step('1.2')}")
    person.drag("3", "before", "1")
    person.press("undo")
    revise(
        installation, slug, "admin", "Changed the title", lambda draft: draft.but(title="A second version")
    )
    open_study(installation, slug)
    person = study.recruit("looks away, and completes version 2 with no bonus paid yet")
    person.until(page="comparison 1")
    away = {"noticed.focus_losses": 2, "noticed.seconds_away": 3.5}
    person.client.post(person.address, data={"do": "prefer:tie", "revision": person.here.row.revision} | away)
    person.look()
    person.finish()
    study.recruit("compares two plans").until(page="comparison 1")
    revise(installation, slug, "admin", "Changed the title", lambda draft: draft.but(title="Not opened yet"))
    study.taker(start_preview(installation, slug, "all"), "is a preview of the draft")
    set_status(installation, slug, "paused")


def likert_trust(study):
    for answer in ("1", "5"):
        study.person(f"answers {answer} for trust").until("execution_questions").answer(trust_e=answer)


def quiz(study):
    study.person("gives the right answers").finish()
    person = study.person(f"answers {', '.join(TRICKY_ANSWERS.values())}")
    for number in range(1, len(TRICKY_ANSWERS) + 1):
        person.until(page=f"question {number}: attempt").press("start")
        person.press("check", answer=TRICKY_ANSWERS[person.screen.question])
        if "abandon" in person.screen.buttons:
            person.press("abandon")
    person.finish()
    _pay_out(study)

    study.person("compares two plans").until(page="question 5: comparison")
    study.person("is about to start a question").until(page="question 5: attempt")
    person = study.person("has swapped plans, and reported a problem").until(page="question 5: attempt")
    person.press("start")
    person.press("swap")
    person.press("report", problem="Neither plan helps")


def _pay_out(study):
    return pay.pay_out(
        study.installation, study.slug, "admin", pay.books(study.installation, study.slug).seal
    )


DEMOS = {"demo": demo, "demo-llm": demo_llm}
# Each is a preset, or a file in `studies`.
STUDIES = {
    "longitudinal": longitudinal,
    "plan-then-execute": plan_then_execute,
    "replication": replication,
    "simulate-first": simulate_first,
    "trust-interventions": trust_interventions,
    "plan-helpfulness": plan_helpfulness,
    "oversight": oversight,
    "modes": modes,
    "scripted-modes": scripted_modes,
    "designs": designs,
    "own-request": own_request,
    "paid": paid,
    "likert-trust": likert_trust,
    "quiz": quiz,
}
