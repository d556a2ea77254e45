"""Recording, editing and pinning replies, and where the pins go from there."""

import pytest

from app.analysis.loading import read_data
from app.analysis.sections import pinned_answers
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.launch import review
from app.usecases.authoring.opening import probe_and_open
from app.usecases.authoring.pins.editing import editable, edited
from app.usecases.authoring.pins.recording import Wanted, record
from app.usecases.authoring.pins.replies import pin_replies, replies_of
from app.usecases.authoring.studies import create_study, open_study
from app.usecases.participation.pinned_questions import reply_from
from app.usecases.participation.withdrawal import erase_by_token
from tests.support.fickle import AUTOMATIC, Fickle, launch_pinned, pinned_study, record_and_pin
from tests.support.model_server import Reply, predicts, says
from tests.support.person import pick
from tests.support.stand_ins import Able
from tests.support.studies import OPEN, changed, launch, short_study, task
from tests.support.table_services import supplies

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
EARLY = "action: create_alarm\narguments:\n  time: 5:55\n  days: [Monday]"


@pytest.fixture(autouse=True)
def fickle(model):
    model.otherwise = Fickle()


def record_now(installation, **wanted):
    return record(replies_of(installation, "test"), Wanted(**wanted), lambda done, total: None)


def exchanges(installation):
    return replies_of(installation, "test").paths[0].exchanges


def open_editor(admin, installation, index):
    return admin.visit(f"pins/tasks/alarm/{exchanges(installation)[index].pin.id}")


def checks(installation):
    return [check.title for check in review(installation, "test").checks]


def calls(person):
    return [attempt.prediction.call for attempt in person.until("execution_questions").trial.attempts]


def change_settings(installation, **settings):
    revise(
        installation,
        "test",
        "admin",
        "Changed",
        lambda draft: draft.but(settings=draft.settings.but(**settings)),
    )


def test_an_edit_reaches_the_next_version_only_and_is_exported_as_edited(
    installation, model, admin, someone, exported, tmp_path
):
    launch_pinned(installation, pinned_study(model))
    earlier, original = someone(), calls(someone())
    open_editor(admin, installation, 0).press("save", text=EARLY)
    assert "05:55" in admin.reads
    assert "The replies from here on are not recorded yet" in admin.reads
    assert record_now(installation) == "Recorded 2 new replies."
    assert "Some edited or redrawn replies are not pinned" in checks(installation)
    admin.visit("pins").press("pin")
    assert "are not pinned" not in admin.visit("launch").reads
    assert "3 pinned, of which 1 edited" in admin.reads
    assert len(draft_of(installation, "test").pins) == 3
    assert calls(someone()) == original

    open_study(installation, "test")
    later = someone()
    assert calls(later)[0].arguments == {"time": "5:55", "days": ["Monday"]}
    assert calls(earlier) == original
    assert len(model.requests) == 5
    later.finish()
    assert [row["origin"] for row in exported("actions")[-3:]] == ["edited", "pinned", "pinned"]
    assert pick(exported("trials")[-1], "replies_pinned", "replies_edited") == ["2", "1"]
    data = read_data(tmp_path / "export", {2: draft_of(installation, "test")}).included
    assert "2 were pinned unchanged, 1 was pinned after an edit" in " ".join(pinned_answers.sentences(data))


def test_an_edit_that_cannot_be_read_is_refused_and_keeps_the_text(installation, model, admin):
    create_study(installation, pinned_study(model, plan_source="live", enforce_plan=True), "test")
    record_now(installation)
    before = replies_of(installation, "test").known
    for index, typed, reason in [
        (0, "Just do it <b>well</b>", "step"),
        (0, "1. Set it [set_it]", "Step 1 needs the name of one of the task's actions"),
        (1, "", "Please write something"),
        (1, "an alarm", "name: value"),
        (1, "action: [create_alarm", "line"),
        (1, "action: set_it\narguments: {}", "no action “set_it”. It has: "),
        (1, "action: list_alarms\narguments: {}", "departs from the plan"),
        (1, "action: create_alarm\narguments:\n  time: 7:00", "needs a value for"),
        (1, "x" * 20_001, "the limit is 20,000"),
    ]:
        open_editor(admin, installation, index).press("save", text=typed, expect=422)
        assert reason in admin.error_at("text")
        assert admin.fields["text"].replace("\r", "") == typed
    assert replies_of(installation, "test").known == before


def test_nobody_overwrites_or_pins_a_reply_that_they_have_not_seen(installation, model, admin):
    create_study(installation, pinned_study(model), "test")
    record_now(installation)
    admin.visit("pins")
    assert record_now(installation, question=exchanges(installation)[2].pin.id) == "Recorded 1 new reply."
    assert "nothing was pinned" in admin.press("pin", expect=400).reads

    open_editor(admin, installation, 2)
    record_now(installation, question=exchanges(installation)[2].pin.id)
    assert "changed this reply meanwhile" in admin.press("save", text=EARLY, expect=422).alert
    record_now(installation, afresh=True)
    assert "on no path any more" in admin.press("save", expect=409).alert
    assert admin.fields["text"].replace("\r", "") == EARLY


@pytest.mark.parametrize(
    "settings",
    [
        {
            "plan_source": "live",
            "prompt_style": "original",
            "uncertainty": "samples",
            "uncertainty_samples": 1,
        },
        {"plan_source": "live", "mode": "routed", "planning": "automatic"},
        {
            "plan_source": "live",
            "mode": "hierarchical",
            "persona_prompt": "Be brief.",
            "persona_speaks": "end",
        },
        {"mode": "chat", **AUTOMATIC},
    ],
    ids=lambda settings: settings.get("mode", "predefined"),
)
def test_every_kind_of_reply_is_shown_and_reads_back_from_its_editor(installation, model, admin, settings):
    model.otherwise = Fickle(Able(task("alarm"), "search"))
    create_study(installation, pinned_study(model, **settings), "test")
    record_now(installation)
    page = admin.visit("pins/tasks/alarm").reads
    assert "The task ends" in page
    assert '{"' not in page
    assert "Unusable" not in page
    for exchange in exchanges(installation):
        again = reply_from(exchange.asker, edited(exchange, editable(exchange).text))
        as_pinned = again.but(llm_call=exchange.event.llm_call).model_dump_json().replace("edited", "pinned")
        assert as_pinned == exchange.event.model_dump_json()


def test_each_planted_error_has_its_path_and_nobody_causes_a_call(installation, model, admin, someone):
    launch_pinned(installation, pinned_study(model, planted_errors="any", error_rate=0.8, **AUTOMATIC))
    page = admin.visit("pins/tasks/alarm").reads
    assert page.count("Planted:") == len(task("alarm").errors)
    assert "With the planted error, people see this in its place" in page
    asked = len(model.requests)
    for _ in range(3):
        someone().run()
    assert len(model.requests) == asked


def test_a_card_shows_what_its_action_refers_to_and_a_wrong_outcome_says_why(installation, model, admin):
    study = supplies().but(settings=pinned_study(model).settings)
    (order,) = (call for call in study.tasks[0].reference if "quantity" in call.arguments)
    model.otherwise = lambda _: predicts(order.action, **order.arguments | {"quantity": 1})
    create_study(installation, study, "test")
    record_now(installation)
    page = admin.visit(f"pins/tasks/{study.tasks[0].id}").reads
    implied = installation.worlds.implied(study.tasks[0], order, study.tasks[0].starting_world)
    assert implied
    assert all(str(value) in page.partition("The whole result")[0] for value in implied.values())
    assert "Its outcome is wrong. The final world lacks" in page


def test_launch_tells_what_is_unpinned_pinned_outdated_or_always_live(installation, model):
    create_study(installation, changed(pinned_study(model), tasks=[task("alarm"), OPEN]), "test")
    assert {"Some answers are not pinned yet", "Some tasks get live answers"} <= set(checks(installation))
    record_now(installation)
    assert "Some answers are not pinned yet" in checks(installation)
    pin_replies(installation, "test", "admin")
    assert {"Every untouched path is pinned", "About 4 model calls per participant"} <= set(
        checks(installation)
    )
    change_settings(installation, answer_format="prompt", base_url=model.url + "/other")
    assert "Every untouched path is pinned" in checks(installation)
    change_settings(installation, action_prompt="Do $step with $actions after $history")
    assert "Some pinned answers are outdated" in checks(installation)
    change_settings(installation, pinned_answers=False)
    assert "Nobody gets pinned answers" in checks(installation)


def test_a_failed_recording_keeps_its_replies_and_goes_on_from_there(installation, model, planlab):
    create_study(installation, pinned_study(model), "test")
    model.queue(says("${answer.x} ![a](a.png)"), Reply({"error": {"message": "No such key."}}, 401))
    failed = planlab("pins", "record", "test", "--pin")
    assert failed.exit_code == 1
    assert "stopped after 1 new reply" in failed.output
    assert not draft_of(installation, "test").pins

    done = planlab("pins", "record", "test", "--pin")
    assert "Recorded 2 new replies" in done.output
    assert "Task alarm has an unusable reply" in done.output
    assert len(draft_of(installation, "test").pins) == 3
    opened = planlab("study", "open", "test")
    assert opened.exit_code == 0
    assert "Some pinned replies are unusable" in opened.output
    assert "has no task" in planlab("pins", "record", "test", "--task", "nap").output


def skipping(someone):
    person = someone().until("deciding")
    person.press("skip")
    return person


def test_what_a_version_has_drawn_can_be_pinned_for_the_next(installation, model, someone):
    launch(installation, pinned_study(model))
    first = calls(skipping(someone))
    warning = "The new version would draw some replies again"
    assert warning not in checks(installation)
    revise(installation, "test", "admin", "Renamed", lambda draft: draft.but(title="Another title"))
    assert warning in checks(installation)
    record_and_pin(installation)
    assert warning not in checks(installation)
    open_study(installation, "test")
    asked = len(model.requests)
    assert calls(skipping(someone)) == first
    assert len(model.requests) == asked == 5


@pytest.mark.only_on("sqlite", "postgresql")
def test_a_reply_off_the_paths_can_be_read_and_edited_for_the_next_version(
    installation, model, admin, someone
):
    launch_pinned(installation, pinned_study(model))
    first = skipping(someone).until("deciding")
    (drawn,) = replies_of(installation, "test").drawn.values()
    assert "00:04" in admin.visit("pins/tasks/alarm").reads.partition("Off the untouched paths")[2]
    admin.visit(f"pins/tasks/alarm/{drawn.id}").press("save", text=EARLY)
    assert "05:55" in admin.reads
    admin.visit("pins").press("pin")
    second = skipping(someone).until("deciding")
    assert "00:04" in second.reads

    for person in (first, second):
        erase_by_token(installation, person.here.row.token)
    assert "5:55" in admin.visit("pins/tasks/alarm").reads.partition("A reply without its question")[2]
    open_study(installation, "test")
    assert "05:55" in skipping(someone).until("deciding").reads
    assert len(model.requests) == 4


def test_a_clone_a_zip_file_and_an_export_give_the_same_assistant_with_no_endpoint(
    installation, model, admin, someone, planlab, exported, tmp_path
):
    installation.config.openai_base_url, installation.config.planlab_model = model.url, "m"
    launch(installation, short_study("alarm", assistant="llm", pinned_answers=True, **AUTOMATIC))
    given = calls(someone())
    exported("trials")
    assert planlab("study", "zip", "test", "--version", 1, "--out", tmp_path / "test.zip").exit_code == 0
    pin_replies(installation, "test", "admin")

    installation.config.openai_base_url, installation.config.planlab_model = None, "other"
    admin.visit("/admin/new?source=clone:test").press("create", slug="clone")
    planlab("study", "create", tmp_path / "test.zip", "--slug", "zip")
    planlab("study", "create", tmp_path / "export" / "study.yaml", "--slug", "export")
    for slug in ("clone", "zip", "export"):
        assert "No model is called" in [check.title for check in review(installation, slug).checks]
        probe_and_open(installation, slug)
        assert calls(someone(slug)) == given
    assert len(model.requests) == 3
