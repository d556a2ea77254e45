"""Participants, `evaluate` and the launch check against stand-ins for the providers that labs use."""

import json

import pytest

from app.domain.study.factors import Factor
from app.domain.trial.modes import PLANNING_MODES
from app.storage.queries import studies
from app.storage.tables import versions
from app.usecases.authoring.demos import open_demos
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import create_study, open_study, preview_version
from app.usecases.fieldwork.monitor import monitor
from tests.support.model_server import says
from tests.support.person import Person, pick, rows, words
from tests.support.providers import PROVIDERS, Provider, costing, error, finished
from tests.support.server import free_port
from tests.support.studies import changed, launch, short_study, task

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
OPENAI, DEEPSEEK = PROVIDERS["OpenAI"], PROVIDERS["DeepSeek"]
OWN_PROMPT = "Do this: $step"


def right(name="balance"):
    """The answers of a model that does this task right."""
    calls = json.loads(task(name).model_dump_json())["reference"]
    return [json.dumps({"call": {key: call[key] for key in ("action", "arguments")}}) for call in calls]


def needs_the_shape(request):
    """An endpoint that ignores the response format, with a model that goes by the prompt."""
    return says(right()[0] if '"call"' in request["messages"][0]["content"] else "I would log in.")


@pytest.fixture
def study(model):
    usual = {"assistant": "llm", "model": "m", "base_url": model.url, "execution": "automatic"}
    return lambda **settings: short_study("balance", **usual | settings)


@pytest.fixture
def enter(installation, client, study):
    return lambda **settings: Person.consenting(installation, client, launch(installation, study(**settings)))


@pytest.fixture
def evaluate(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setattr("app.usecases.evaluation.headless.PAUSES", (0, 0, 0))
    return lambda *more: planlab("evaluate", f"--out={tmp_path}", "--tasks=alarm", "--models=m", *more)


@pytest.fixture
def execute(evaluate):
    return lambda *more: evaluate("--modes=predefined", "--known-good-plans", *more)


def status(installation):
    return monitor(installation, "test").overview.row.status


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_participant_is_scored_on_the_answers_and_never_on_a_failure(
    enter, installation, model, exported, name
):
    provider = PROVIDERS[name]
    model.otherwise = provider.giving(*provider.failures, *right())
    assert enter().run().acc_s == 1 and status(installation) == "open"
    assert pick(exported("trials")[0], "acc_e", "invalid_predictions") == ["1", "0"]
    recorded = [
        {
            "model": "m",
            "messages": [{"role": "user", "content": call["prompt"]}],
            **json.loads(call["parameters"]),
        }
        for call in exported("llm_calls")
    ]
    assert recorded == model.requests


@pytest.mark.parametrize("name", PROVIDERS)
def test_evaluate_scores_the_answers_and_never_a_failure(execute, model, tmp_path, name):
    provider = PROVIDERS[name]
    model.otherwise = provider.giving(*provider.failures, *right("alarm"))
    assert "invalid" not in execute().stdout
    assert pick(rows(tmp_path / "runs.csv")[0], "acc_e", "invalid_replies") == ["1", "0"]


@pytest.mark.parametrize("name", PROVIDERS)
def test_the_launch_check_finds_the_way_of_asking(installation, study, model, planlab, name):
    model.otherwise = PROVIDERS[name].giving(*right()[:1] * 2)
    create_study(installation, study(), "test")
    (line,) = [line for line in planlab("study", "check", "test").stdout.splitlines() if "Model m" in line]
    assert line.startswith("good: ") and f"({PROVIDERS[name].answer_format})" in line


def test_a_refused_schema_costs_one_call_and_nobody_sees_it(enter, model):
    model.otherwise = DEEPSEEK.giving(*right())
    person = enter(execution="user").until("predicting")
    person.press("continue")
    assert person.trial.stage == "deciding" and person.run().acc_s == 1
    sent = [request["response_format"]["type"] for request in model.requests]
    assert sent == ["json_schema", "json_object", "json_object"]


def test_an_endpoint_that_refuses_every_format_is_asked_by_prompt(execute, model, tmp_path):
    refusal = error(400, "Unknown parameter: response_format")
    model.otherwise = Provider([], {}, {"response_format": refusal}).giving(*right("alarm"))
    execute()
    assert pick(rows(tmp_path / "runs.csv")[0], "acc_e", "answer_formats") == ["1", "prompt"]


def test_where_no_provider_takes_the_schema_the_study_stays_open_and_asks_another_way(
    enter, installation, model
):
    refusal = error(404, "No endpoints found that can handle the requested parameters.", 404)
    model.otherwise = Provider([], {}, {"json_schema": refusal}).giving(*right())
    assert enter().run().acc_s == 1 and status(installation) == "open"
    sent = [request["response_format"]["type"] for request in model.requests]
    assert sent == ["json_schema", "json_object", "json_object"]


def test_a_way_of_asking_that_is_set_is_kept(installation, study, model, planlab):
    model.otherwise = DEEPSEEK.giving(*right())
    create_study(installation, study(answer_format="json_schema"), "test")
    output = planlab("study", "open", "test").stderr
    assert "unavailable now" in output
    assert "It works with “As any JSON” (answer_format json_object)" in output
    assert status(installation) == "draft"


def test_the_demo_opens_without_a_call_and_its_model_needs_no_setting(installation, client, model):
    installation.config.openai_base_url, installation.config.planlab_model = model.url, "m"
    assert "demo-llm" in open_demos(installation) and not model.requests
    model.otherwise = DEEPSEEK.giving("1. Log in\n2. Read the balance", *right())
    demo = draft_of(installation, "demo-llm").settings.model_dump() | {"execution": "automatic"}
    slug = launch(installation, short_study("balance", **demo))
    assert Person.consenting(installation, client, slug).run().acc_s == 1


def test_opening_mends_a_study_whose_endpoint_ignores_the_schema(installation, client, study, model, planlab):
    model.otherwise = needs_the_shape
    create_study(installation, study(action_prompt=OWN_PROMPT, execution="user"), "test")
    assert "ignores the JSON schema" in planlab("study", "open", "test").stderr
    person = Person.consenting(installation, client, "test").until("deciding")
    assert person.trial.attempts[0].prediction.call.action == "log_in"
    assert "Version 1" in planlab("study", "open", "test").stdout


def test_only_the_model_that_needs_it_is_asked_in_another_way(installation, study, model, admin):
    model.otherwise = lambda request: (
        needs_the_shape(request) if request["model"] == "b" else says(right()[0])
    )
    factor = Factor(name="llm", levels={name: {"model": name} for name in "ab"})
    create_study(installation, study(action_prompt=OWN_PROMPT, factors=[factor]), "test")
    assert "Version 1 is open. Model b" in admin.visit("launch").press("open").reads
    assert [settings.answer_format for settings in draft_of(installation, "test").all_settings] == [
        "auto",
        "prompt",
    ]
    assert not review(installation, "test").is_new


def test_a_schema_that_is_refused_without_a_reason_is_found_out(installation, study, model, planlab):
    model.otherwise = Provider([], {}, {"json_schema": error(400, "Invalid argument.")}).giving(*right())
    create_study(installation, study(), "test")
    assert planlab("study", "open", "test").exit_code == 0
    assert draft_of(installation, "test").settings.answer_format == "json_object"


@pytest.mark.parametrize(
    ("reason", "reply"),
    [*OPENAI.denies_access.items(), ("Use 'max_completion", OPENAI.refuses["max_tokens"])],
)
def test_a_study_that_its_provider_refuses_does_not_open(installation, study, model, planlab, reason, reply):
    model.otherwise = lambda _: reply
    create_study(installation, study(), "test")
    result = planlab("study", "open", "test")
    assert (result.exit_code, status(installation)) == (1, "draft") and reason in result.stderr


def test_the_launch_page_gives_the_reason_as_text_and_can_try_again(installation, study, model, admin):
    model.otherwise = lambda _: error(401, "<b>No</b> such key")
    create_study(installation, study(), "test")
    assert (
        "Must fix Model m" in admin.visit("launch").press("probe").reads
        and "Test the model again" in admin.reads
    )
    assert "&lt;b&gt;No&lt;/b&gt; such key" in admin.page
    assert "such key" in admin.forge(to="open", expect=400).reads and status(installation) == "draft"


def test_a_server_that_is_not_up_yet_is_only_a_warning(installation, study, planlab):
    create_study(installation, study(base_url=f"http://127.0.0.1:{free_port()}/v1"), "test")
    result = planlab("study", "open", "test")
    assert (
        result.stdout == "Version 1 of test is open at /s/test\n" and "could not be reached" in result.stderr
    )


@pytest.mark.parametrize(
    ("reason", "reply"), [*OPENAI.denies_access.items(), *DEEPSEEK.denies_access.items()]
)
def test_denied_access_pauses_enrolment_and_the_monitor_says_why(enter, client, model, admin, reason, reply):
    model.otherwise = OPENAI.giving(reply, *right())
    person = enter().until("predicting")
    person.press("continue")
    assert reason not in person.reads and "try again later" in client.get("/s/test").text
    assert reason in words(admin.visit("").page.partition("Planlab paused “test”")[2].partition("</div>")[0])
    assert person.run().acc_s == 1
    admin.press("open").press("paused")
    assert "Planlab paused" not in admin.reads


def test_a_model_that_newcomers_do_not_get_pauses_nothing(installation, enter, study, model, planlab):
    model.otherwise = lambda _: OPENAI.denies_access["does not exist"]
    person = enter().until("predicting")
    revise(installation, "test", "admin", "Replaced", lambda _: study(model="newer"))
    open_study(installation, "test")
    person.press("continue")
    planlab("study", "check", "test")
    assert len(model.requests) == 2 and status(installation) == "open"


@pytest.mark.parametrize(("reason", "reply"), OPENAI.denies_access.items())
def test_evaluate_stops_at_once_with_the_reason(execute, model, tmp_path, reason, reply):
    model.otherwise = lambda _: reply
    assert reason in execute().stderr and len(model.requests) == 1 and not (tmp_path / "runs.csv").exists()


def test_a_plan_that_the_provider_broke_off_is_asked_for_again(enter, model):
    model.queue(finished("error", "1. Log in"), says("1. Log in\n2. Read the balance"))
    trial = enter(plan_source="live").until("editing").trial
    assert (len(trial.plan.steps), trial.unreadable_plans) == (2, 0)


@pytest.mark.parametrize("name", ["OpenAI", "Gemini", "Groq", "Mistral"])
def test_where_logprobs_are_refused_marks_come_from_samples(enter, model, name):
    log_in, balance = right()
    model.otherwise = PROVIDERS[name].giving(log_in, log_in, balance)
    person = enter(execution="user", uncertainty="logprobs", uncertainty_samples=2).until("deciding")
    certainty = person.trial.attempts[0].certainty
    assert (certainty.source, certainty.value) == ("samples", 0.5)


def test_the_launch_check_warns_of_samples_that_would_all_agree(installation, study, model, planlab):
    model.otherwise = OPENAI.giving(*right())
    create_study(installation, study(uncertainty="logprobs", temperature=0), "test")
    assert "would all agree" in planlab("study", "open", "test").stderr


@pytest.mark.parametrize("reply", [says(right()[0]), finished("error")])
def test_thinking_and_failed_replies_count_towards_the_cap(installation, client, study, model, reply):
    model.queue(costing(reply, prompt_tokens=10, completion_tokens=5, total_tokens=900))
    launch(installation, changed(study(), spending={"tokens_per_study": 500}))
    Person.consenting(installation, client, "test").until("predicting").press("continue")
    assert "has used 900 tokens" in monitor(installation, "test").spent


def test_evaluate_has_options_for_reasoning_models_and_further_fields(execute, model, tmp_path):
    model.otherwise = OPENAI.giving(*right("alarm"))
    (file := tmp_path / "study.yaml").write_text("based_on: plan-then-execute\nsettings: {max_tokens: 50}")
    options = ["--max-completion-tokens=900", "--reasoning-effort=low", "--answer-format=prompt"]
    assert execute(f"--study={file}", *options, '--extra-body={"top_k": 5}').exit_code == 0
    sent = {name: value for name, value in model.requests[0].items() if name != "messages"}
    assert sent == {"model": "m", "max_completion_tokens": 900, "reasoning_effort": "low", "top_k": 5}
    assert "Planlab sets stream" in execute('--extra-body={"stream": true}').stderr


def test_the_builder_sets_the_way_of_asking_and_further_fields(installation, study, admin):
    create_study(installation, study(), "test")
    admin.visit("design/assistant").save({"extra_body": '{"model": "x"}'}, 422)
    assert "Planlab sets model" in admin.error_at("f.extra_body")
    admin.save({"answer_format": "json_object", "extra_body": '{"user": "12"}'}).save()
    settings = draft_of(installation, "test").settings
    assert (settings.answer_format, settings.model_parameters) == ("json_object", {"user": "12"})


def shares(folder, measure):
    found = [
        row for row in rows(folder / "results.csv") if pick(row, "measure", "statistic") == [measure, "share"]
    ]
    return {row["term"].removeprefix("m: "): float(row["value"]) for row in found}


def test_nonsense_is_reported_as_such_in_every_mode(evaluate, model, tmp_path):
    model.otherwise = lambda _: says("Blue is a fine colour.")
    output = evaluate().stdout
    count = len(model.requests)
    assert (
        shares(tmp_path, "no_plan") == shares(tmp_path, "invalid_replies") == dict.fromkeys(PLANNING_MODES, 1)
    )
    assert f"Most replies of m were invalid: {count} of {count}." in output
    assert "Most replies of m were invalid" in (tmp_path / "report.html").read_text()


def test_nonsense_is_reported_where_the_plans_are_given(evaluate, model, tmp_path):
    model.otherwise = lambda _: says("Blue is a fine colour.")
    assert "--answer-format prompt" in evaluate("--known-good-plans", "--max-steps=3").stdout
    assert shares(tmp_path, "invalid_replies") == dict.fromkeys(PLANNING_MODES, 1)
    assert {run["acc_e"] for run in rows(tmp_path / "runs.csv")} == {"0"}


@pytest.mark.parametrize(
    ("reply", "hint"), [(says("{", "length"), "Raise --max-tokens"), (says(None, refusal="No"), "declined")]
)
def test_the_notice_hints_at_the_cause(execute, model, reply, hint):
    model.otherwise = lambda _: reply
    assert hint in execute().stdout


def test_planning_alone_says_when_most_plans_are_unreadable(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    model.queue(says("Blue."))
    (file := tmp_path / "requests.jsonl").write_text('{"request": "Pay"}')
    assert (
        "invalid: 1 of 1" in planlab("evaluate", "--out", tmp_path, "--requests", file, "--models=m").stdout
    )


def test_a_version_from_a_release_with_fewer_settings_is_still_the_drafts(installation):
    launch(installation, short_study("balance"))
    with installation.db.write() as db:
        study_id = studies.find(db, "test").id
        (version,) = studies.released(db, study_id)
        older = studies.definition(db, version.id).model_dump_json(exclude={"settings": {"answer_format"}})
        db.execute(versions.update().values(definition=older, digest="older"))
        assert preview_version(installation, db, study_id) == version.id
    assert not review(installation, "test").is_new and open_study(installation, "test") == 1
    revise(installation, "test", "admin", "Edited", lambda study: study.but(title="Another"))
    assert review(installation, "test").is_new and open_study(installation, "test") == 2
