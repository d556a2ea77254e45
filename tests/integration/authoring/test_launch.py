"""The checks that a researcher sees before opening a study."""

import pytest

from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study
from tests.support.model_server import Reply, predicts, says
from tests.support.studies import WORLDS, preset, short_study

PLANNING = {"name": "planning", "levels": {"AP": {"planning": "automatic"}, "UP": {"planning": "user"}}}


def titles(installation, level, study):
    create_study(installation, study, "checked")
    return " ".join(check.title for check in review(installation, "checked").checks if check.level == level)


def test_the_presets_checks_name_what_is_not_ready(installation, admin):
    create_study(installation, preset(), "test")
    for finding in (
        "still holds a placeholder",
        "adapted wording",
        "scripted assistant is in use",
        "Every task can be solved",
    ):
        assert finding in admin.visit("launch").reads
    admin.visit("design/consent").save({"consent": "Approved."})
    assert "holds no placeholder" in admin.visit("launch").reads


def test_the_estimate_counts_steps_and_live_plans(installation):
    study = short_study("balance", "currency", assistant="llm", plan_source="live").but(target=50)
    assert titles(installation, "note", study) == "About 6 model calls per participant, and 300 in all"


def test_a_model_factor_with_the_scripted_assistant_is_pointed_out(installation):
    factor = {"name": "llm", "levels": {"a": {"model": "a"}, "b": {"model": "b"}}}
    assert "“a” and “b” of llm would look the same" in titles(
        installation, "warning", short_study("alarm", factors=[factor])
    )


def test_a_study_with_no_model_set_up_cannot_open(installation, admin, planlab):
    create_study(installation, load_study("replication", WORLDS), "test")
    assert "Must fix The model is not set up" in admin.visit("launch").reads
    admin.forge(to="open", expect=400)
    assert planlab("study", "check", "test").exit_code == 1


@pytest.mark.parametrize(
    ("reply", "finding"),
    [
        (predicts("log_in", account="1", password="2"), "good: Model small gives usable replies"),
        (says("{", "length"), "warning: Model small gave no usable replies. It answered, but"),
        (Reply({}, 401), "obstacle: Model small gave no usable replies. The endpoint answered HTTP 401"),
    ],
)
def test_the_checks_ask_each_model_once(installation, model, planlab, reply, finding):
    model.queue(reply)
    create_study(
        installation,
        short_study("balance", factors=[PLANNING], assistant="llm", model="small", base_url=model.url),
        "test",
    )
    assert finding in planlab("study", "check", "test").stdout
    assert len(model.requests) == 1
