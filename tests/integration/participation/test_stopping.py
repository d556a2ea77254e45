"""Pause, Stop and the countdown through the pages, and their races with the assistant on the database."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from app.export.tables import interventions
from app.storage import tables
from app.storage.queries import log
from app.usecases.operations.verify import verify_study
from app.usecases.participation import assistant_turn, driver, take_part
from tests.support.model_server import predicts
from tests.support.person import Person, hidden, pick, words
from tests.support.studies import changed, launch, preset, short_study

WATCHING = {"planning": "automatic", "execution": "automatic", "scripted_mistakes": "never"}
PAYMENT = "Pay 486 USD in customs fees for parcel PX9052"
AS_THE_SCRIPT = {"Planlab-Reply": "page"}


def track():
    return predicts("track_parcel", parcel="PX9052")


def pay():
    return predicts("pay_customs", parcel="PX9052", amount=486)


def button(person, verb):
    return next(value for value in person.screen.buttons if value.startswith(f"{verb}:"))


def form_of(person, do, **typed):
    """A form as their page would send it now, which a test may hold back."""
    return {"do": do, "revision": hidden(person.page, "revision")} | {
        f"typed.{k}": v for k, v in typed.items()
    }


def send(person, form):
    client = person.client.application.test_client()
    return client.post(person.address, data=form, headers=AS_THE_SCRIPT)


def logged(person):
    with person.installation.db.read() as db:
        return [entry.type for entry in log.read(db, person.here.row.id)]


@pytest.fixture
def watch(begin):
    """Someone whose assistant is about to suggest the payment."""

    def watch(*more_tasks, **settings):
        return begin("customs-fee", *more_tasks, **WATCHING | settings).until("predicting", step=2)

    return watch


@pytest.fixture
def during_a_call(watch, model):
    """Someone whose model is working on the payment, and a function that lets it answer."""
    slow = pay()
    slow.hold = threading.Event()
    model.queue(track(), slow)
    person = watch(may_stop=True, assistant="llm", model="small", base_url=model.url)
    model.asked.clear()
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(send, person, form_of(person, "continue"))
        assert model.asked.wait(20)

        def answer():
            slow.hold.set()
            assert turn.result().status_code == 200

        yield person, answer
        slow.hold.set()


@pytest.fixture
def time_passes(monkeypatch):
    """Stops the clock that countdowns go by, and gives a function that moves it on."""
    clock = SimpleNamespace(now=tables.now())
    for module in (driver, take_part):
        monkeypatch.setattr(module, "now", lambda: clock.now)

    def time_passes(seconds):
        clock.now += timedelta(seconds=seconds)

    return time_passes


def test_a_reply_that_comes_after_stop_is_logged_and_counted_but_never_acts(during_a_call, exported):
    person, answer = during_a_call
    person.press(button(person, "stop"))
    answer()
    assert "You stopped the assistant before its next action ran." in person.reads
    assert person.actions == ["track_parcel"]
    with person.installation.db.read() as db:
        assert db.scalar(select(func.sum(tables.llm_calls.c.tokens))) == 300
    person.finish()
    used, late = exported("llm_calls")
    assert (used["unused"], late["unused"]) == ("0", "1") and "pay_customs" in late["reply"]
    assert pick(exported("trials")[0], "stopped", "late_replies", "acc_e") == ["1", "1", "0"]


@pytest.mark.only_on("sqlite")
def test_a_reply_to_a_call_from_before_a_pause_does_not_act_after_resume(during_a_call, model):
    person, answer = during_a_call
    person.press(button(person, "pause"))
    assert "Paused." in person.reads and person.screen.wait is None
    person.press("resume")
    answer()
    assert person.actions == ["track_parcel"]
    model.queue(predicts("list_parcels"))
    person.press("continue")
    assert person.actions == ["track_parcel", "list_parcels"]


@pytest.mark.only_on("sqlite")
def test_asking_for_the_turn_does_nothing_in_a_pause(watch):
    person = watch(may_stop=True)
    person.press(button(person, "pause"))
    person.forge("continue", expect=303)
    assert person.actions == ["track_parcel"] and person.trial.paused


@pytest.mark.parametrize("verb", ["stop", "pause"])
@pytest.mark.only_on("sqlite")
def test_a_click_from_an_earlier_page_counts_and_says_what_had_run(watch, verb):
    person = watch(may_stop=True)
    form = form_of(person, button(person, verb))
    person.press("continue")
    first, again = send(person, form), send(person, form)
    assert (first.status_code, again.text) == (200, first.text)
    assert f"“{PAYMENT}” had already run." in words(first.text)
    assert person.actions == ["track_parcel", "pay_customs"] and not person.here.awaits_assistant


@pytest.mark.only_on("sqlite")
def test_a_stop_that_comes_after_the_last_action_is_logged_and_says_so(watch):
    person = watch(may_stop=True).until("predicting", step=3)
    form = form_of(person, button(person, "stop"))
    person.press("continue")
    said = words(send(person, form).text)
    assert "had finished by the time" in said and "had already run." in said
    assert person.trial.finish == "done" and logged(person)[-1] == "came_too_late"


@pytest.mark.only_on("sqlite")
def test_stop_in_a_chat_gives_the_message_box_back_and_says_so_until_they_write(watch):
    person = watch(may_stop=True, mode="chat")
    person.press(button(person, "stop"))
    assert "You stopped the assistant before its next action ran." in person.reads
    person.press("send", text="Go on")
    assert "You stopped" not in person.reads
    late = form_of(person, button(person, "stop"))
    person.until("chatting")
    said = words(send(person, late).text)
    assert "had finished by the time" in said and f"“{PAYMENT}” had already run." in said
    assert person.trial.stage == "chatting"


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_stop_before_the_plan_is_no_way_around_its_attention_check(installation, client, model, exported):
    live = {"assistant": "llm", "plan_source": "live", "model": "small", "base_url": model.url}
    study = short_study("customs-fee", may_stop=True, **live)
    questions = study.plan_questions
    check = preset().execution_questions.items[-1].but(id="reading", text="Choose the second", position=None)
    study = study.but(plan_questions=questions.but(items=(*questions.items, check)))
    person = Person.consenting(installation, client, launch(installation, study))
    person.press(button(person, "stop"))
    assert "during planning, so no action ran" in person.reads and "Carrying out" not in person.reads
    assert "Choose the second" in person.reads and questions.items[0].text not in person.reads
    person.answer(reading=4)
    assert pick(exported("trials")[0], "reading", "trust_p", "acc_e_unaided") == ["4", "", ""]
    assert exported("participants")[0]["failed_attention_checks"] == "1"


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(("point", "failed"), [(2, "0"), (1, "1")])
def test_after_such_a_stop_a_matrix_keeps_only_its_checking_row(
    installation, client, model, exported, point, failed
):
    live = {"assistant": "llm", "plan_source": "live", "model": "small", "base_url": model.url}
    rows = [
        {"value": "clear", "label": "The plan is clear"},
        {"value": "reading", "label": "Choose Yes", "check": "attention", "correct": "Yes"},
    ]
    matrix = {"id": "views", "kind": "matrix", "text": "Do you agree?", "labels": ["No", "Yes"], "rows": rows}
    questions = {"id": "plan", "title": "The plan", "items": [matrix]}
    study = changed(short_study("customs-fee", may_stop=True, **live), plan_questions=questions)
    person = Person.consenting(installation, client, launch(installation, study))
    person.press(button(person, "stop"))
    assert "Choose Yes" in person.reads and "The plan is clear" not in person.reads
    person.answer(**{"views.reading": point})
    assert pick(exported("trials")[0], "views.reading", "views.clear") == [str(point), ""]
    assert exported("participants")[0]["failed_attention_checks"] == failed


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_the_checking_row_keeps_its_name_without_the_rows_that_begin_alike(
    installation, client, model, exported
):
    live = {"assistant": "llm", "plan_source": "live", "model": "small", "base_url": model.url}
    stem = "When I think about the plan that I was shown, I"
    rows = [f"{stem} trust it", {"label": f"{stem} choose Yes", "check": "attention", "correct": "Yes"}]
    matrix = {"id": "views", "kind": "matrix", "text": "Do you agree?", "labels": ["No", "Yes"], "rows": rows}
    questions = {"id": "plan", "title": "The plan", "items": [matrix | {"shuffle": True}]}
    study = changed(short_study("customs-fee", may_stop=True, **live), plan_questions=questions)
    person = Person.consenting(installation, client, launch(installation, study))
    person.press(button(person, "stop"))
    person.answer()
    (trial,) = exported("trials")
    assert trial[f"views.{trial['views.order']}"] == "2"


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_stop_is_offered_while_a_question_waits(begin):
    person = begin("wake-up", **WATCHING, may_stop=True, may_ask=True).until("answering")
    person.press(button(person, "stop"))
    assert "You stopped the assistant" in person.reads and person.trial.finish == "participant"


@pytest.mark.only_on("sqlite")
def test_a_stop_never_hits_the_next_trial(watch):
    person = watch("alarm", may_stop=True)
    form = form_of(person, button(person, "stop"))
    person.until("execution_questions").answer()
    person.until("predicting")
    assert send(person, form).status_code == 409
    assert (person.trial.task, person.trial.finish) == ("alarm", None)


@pytest.mark.parametrize("forged", ["stop:0:1:1", "pause:0:1:1", "veto:0:1:0", "run_now"])
@pytest.mark.only_on("sqlite")
def test_a_cell_without_these_means_refuses_them(watch, forged):
    watch().forge(forged)


@pytest.mark.only_on("sqlite")
def test_the_countdown_goes_by_the_servers_clock_through_a_reload_and_an_early_request(watch, time_passes):
    person = watch(countdown_seconds=60)
    person.press("continue")
    time_passes(40)
    person.look()
    assert "This runs in 20 seconds" in person.reads
    person.forge("time_up", expect=303, seconds_shown=60)
    assert person.actions == ["track_parcel"] and "This runs in 20 seconds" in person.reads
    time_passes(20)
    person.forge("time_up", expect=303, seconds_shown=60)
    assert person.actions == ["track_parcel", "pay_customs"]


@pytest.mark.only_on("sqlite")
def test_a_second_tabs_signal_changes_nothing_and_is_no_fault(watch):
    person = watch(countdown_seconds=5)
    person.press("continue")
    signal = form_of(person, "page_hidden")
    person.press("run_now")
    person.press("continue")
    assert send(person, signal).status_code == 200
    assert not person.trial.paused


@pytest.mark.slow
@pytest.mark.parametrize("rival", ["countdown", "script", "model", "chat"])
def test_a_stop_that_races_the_payment_has_one_outcome_and_the_page_says_which(
    installation, app, model, time_passes, rival
):
    settings = {
        "countdown": {"countdown_seconds": 5},
        "script": {},
        "chat": {"mode": "chat"},
        "model": {"assistant": "llm", "model": "small", "base_url": model.url},
    }[rival]
    slug = launch(installation, short_study("customs-fee", may_stop=True, **WATCHING | settings))
    for number in range(4):
        model.replies.clear()
        model.queue(track(), pay())
        person = Person.consenting(installation, app.test_client(), slug).until("predicting", step=2)
        goes_on = form_of(person, "continue")
        if rival == "countdown":
            person.press("continue")
            time_passes(5)
            goes_on = form_of(person, "time_up", seconds_shown=5)
        forms = [form_of(person, button(person, "stop")), goes_on]
        with ThreadPoolExecutor() as pool:
            # Each gets the head start in turn.
            sent = {form["do"]: pool.submit(send, person, form) for form in forms[:: 1 if number % 2 else -1]}
        assert [reply.result().status_code for reply in sent.values()] == [200, 200]
        said, paid = words(sent[forms[0]["do"]].result().text), "pay_customs" in person.actions
        assert (f"“{PAYMENT}” had already run." in said) == paid
        assert (f"before “{PAYMENT}” ran." in said) == (rival == "countdown" and not paid)
        assert (person.trial.world["parcels"]["PX9052"]["status"] != "held at customs") == paid
        assert logged(person).count("stopped") == 1
        assert logged(person)[-1] == ("turn_cut_short" if rival == "chat" else "trial_scored")
    assert not verify_study(installation, slug).faults


def test_a_stop_that_loses_the_race_at_its_commit_is_decided_again(watch, monkeypatch):
    person = watch(may_stop=True)
    stop, turn = form_of(person, button(person, "stop")), form_of(person, "continue")
    real_commit = take_part.commit

    def overtaken(*arguments):
        monkeypatch.setattr(take_part, "commit", real_commit)
        with ThreadPoolExecutor() as pool:
            pool.submit(send, person, turn).result()
        return real_commit(*arguments)

    monkeypatch.setattr(take_part, "commit", overtaken)
    assert f"“{PAYMENT}” had already run." in words(send(person, stop).text)
    assert (person.actions, person.trial.finish) == (["track_parcel", "pay_customs"], "participant")


@pytest.mark.parametrize("assistant", ["scripted", "llm"])
def test_a_reply_is_held_back_with_nothing_locked_and_stop_gets_in_first(
    watch, model, monkeypatch, assistant
):
    waits, meanwhile = [], []

    def sleep(seconds):
        waits.append(seconds)
        for form in meanwhile:
            assert person.installation.db.engine.pool.checkedout() == 0
            with ThreadPoolExecutor() as pool:
                assert pool.submit(send, person, form).result().status_code == 200

    monkeypatch.setattr(assistant_turn, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: 0))
    model.queue(track(), pay())
    person = watch(may_stop=True, least_reply_seconds=30, assistant=assistant, model="m", base_url=model.url)
    meanwhile.append(form_of(person, button(person, "stop")))
    person.press("continue")
    assert waits == [30, 30]
    assert (person.actions, person.trial.finish) == (["track_parcel"], "participant")


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize(
    "mode", ["predefined", "sequential", "hierarchical", "search", "routed", "plan_react"]
)
def test_a_task_that_is_stopped_at_once_is_exported_and_replayed(begin, model, exported, admin, mode):
    live = {"assistant": "llm", "plan_source": "live", "model": "small", "base_url": model.url}
    person = begin("customs-fee", may_stop=True, mode=mode, **live)
    person.press(button(person, "pause"))
    person.press(button(person, "stop"))
    assert "You stopped the assistant" in person.reads
    person.finish()
    assert pick(exported("trials")[0], "stopped", "pauses", "acc_e") == ["1", "1", "0"]
    assert not verify_study(person.installation, "test").faults
    admin.visit("/admin/studies/test/participants/p0001/trials/1/3")
    assert "You stopped the assistant" in admin.reads and "Stopped the assistant" in admin.reads


def test_a_study_has_only_the_columns_that_its_settings_can_fill():
    def names(**settings):
        return {column.name for column in interventions.columns(short_study("alarm", **WATCHING | settings))}

    assert names() == names(least_reply_seconds=1) == set()
    assert names(final_review=True) == {"intervention", "seconds_to_intervention"}
    assert "vetoes" not in names(may_stop=True) and "stopped" not in names(countdown_seconds=5)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_bots_take_the_preset_without_waiting_and_its_report_is_made(
    installation, planlab, exported, tmp_path
):
    study = preset("countdown")
    launch(installation, study.but(settings=study.settings.but(least_reply_seconds=60)))
    assert planlab("simulate", "test", "--participants", 3).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    trials = exported("trials", bots=True)
    assert {row["control"] for row in trials if int(row["countdowns"] or 0)} == {"countdown"}
    assert "own_share" in trials[0]
    assert planlab("analyze", tmp_path / "export", "--out", tmp_path / "report").exit_code == 0


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_checkpoint_offers_take_over_once_and_rolling_back_to_their_action_is_no_second(begin, exported):
    settings = {"may_take_over": True, "checkpoints_every": 1, "final_review": True}
    person = begin("customs-fee", **WATCHING | settings).until("checkpoint")
    assert person.page.count('value="take_over:') == 1
    person.press(button(person, "take_over"))
    person.press("specify:track_parcel", parcel="PX9052")
    person.until("final_review").press("roll_back:1:1")
    person.finish()
    assert pick(exported("trials")[0], "take_overs", "acc_e") == ["1", "1"]


@pytest.mark.only_on("sqlite")
def test_the_pages_after_a_veto_are_drawn_under_gated_approval(begin):
    gated = {"execution": "user", "approval": "risky", "approval_above": 4, "countdown_seconds": 5}
    person = begin("customs-fee", **WATCHING | gated).until("counting_down", step=2)
    person.press(button(person, "veto"))
    assert "Rejected" in person.reads
    person.press("feedback", text="Pay 486 USD")
    assert person.run().acc_e
