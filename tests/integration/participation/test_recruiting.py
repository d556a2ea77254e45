"""Recruiters' links, endings, checks, and whose place is given away."""

import json
import re

import pytest

from app.domain.base import Refused
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import create_study, delete_study, open_study, set_status
from app.usecases.fieldwork.people import decide
from app.usecases.participation.enrol import new_nonce
from tests.support.admin import Admin
from tests.support.person import Person, hidden
from tests.support.prolific import STUDY, WORKSPACE, Signer, new_key
from tests.support.studies import (
    changed,
    from_prolific,
    launch,
    on_prolific,
    preset,
    prolific_id,
    short_study,
    with_checks,
)

CREDIT = {"completed": {"url": "https://sona.example/credit?survey_code=$id"}}


@pytest.mark.parametrize(
    ("recruiting", "pasted", "query"),
    [
        ({"platform": "connect"}, "/s/test", "participantId=7F&assignmentId=A1&projectId=P"),
        ({"platform": "sona"}, "/s/test?id=%SURVEY_CODE%", "id=7F"),
        ({"id_parameter": "workerId"}, "/s/test", "WORKERID=7F"),
        ({"platform": "prolific"}, "&SESSION_ID={{%SESSION_ID%}}", "PROLIFIC_PID=7F&SESSION_ID=A1"),
    ],
)
def test_each_recruiter_leads_in_back_and_out(installation, app, client, admin, recruiting, pasted, query):
    launch(installation, changed(short_study("balance"), recruiting=recruiting, endings=CREDIT))
    assert f"{pasted} " in admin.visit("").reads
    person = Person.consenting(installation, client, f"test?{query}")
    assert client.get(f"/s/test?{query}").location == person.address
    assert "sona.example" not in person.page
    assert 'href="https://sona.example/credit?survey_code=7F"' in person.finish().page
    guess, stranger = f"/s/test?{query.replace('A1', 'guess')}", app.test_client()
    for response in (
        stranger.get(guess),
        stranger.post(guess, data={"consent": "yes", "nonce": new_nonce()}),
    ):
        assert response.status_code == 400
        assert "already begun" in response.text


def test_someone_comes_back_to_a_closed_study_and_two_tabs_make_one_record(installation, client, exported):
    launch(installation, on_prolific(short_study("balance")))
    first, second = (
        client.post(f"/s/{from_prolific(1)}", data={"consent": "yes", "nonce": new_nonce()}) for _ in range(2)
    )
    set_status(installation, "test", "closed")
    assert first.location == second.location == client.get(f"/s/{from_prolific(1)}").location
    assert len(exported("participants")) == 1
    assert client.get(f"/s/{from_prolific(2)}").status_code == 403


def test_an_open_link_offers_to_go_on_but_only_while_in_progress(client, begin):
    person = begin("balance")
    assert person.address in client.get("/s/test").text
    assert "I agree" in client.get("/s/test").text
    assert person.finish().address not in client.get("/s/test").text


@pytest.fixture
def signer(installation):
    signer = Signer()
    installation.config.planlab_prolific_keys_url = signer.url
    launch(installation, on_prolific(short_study("balance"), signed=True))
    yield signer
    signer.stop()


def test_a_signed_link_lets_in_and_back(installation, client, signer):
    person = Person.consenting(installation, client, signer.link())
    for again in (signer.link("s2", aud="localhost"), signer.link(exp=1)):
        assert client.get(f"/s/{again}").location == person.address


def test_a_link_that_prolific_did_not_sign_is_refused(client, signer, exported):
    links = [
        signer.link().partition("&prolific_token")[0],
        signer.link().replace("=ann", "=bob"),
        signer.link(key=new_key()),
        signer.link(algorithm="none"),
        signer.link(exp=1),
        signer.link(exp=None),
        signer.link(prolific="x"),
        signer.link(aud="other.example"),
        signer.link(aud="http://localhost/s/pilot"),
    ]
    for link in links:
        posted = client.post(f"/s/{link}", data={"consent": "yes", "nonce": new_nonce(), "ticket": "made-up"})
        assert "not signed" in client.get(f"/s/{link}").text
        assert "not signed" in posted.text
    assert exported("participants") == []


@pytest.mark.parametrize(
    ("expected", "foreign"),
    [
        ({"workspace_id": WORKSPACE}, {"workspace": "8" * 24}),
        ({"workspace_id": WORKSPACE}, {"workspace": None}),
        ({"study_ids": ("4" * 24, STUDY)}, {"study": "6" * 24}),
    ],
)
@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_link_signed_for_another_workspace_or_study_is_refused(
    installation, client, signer, expected, foreign
):
    def warns():
        return any("anyone's study" in check.title for check in review(installation, "test").checks)

    assert warns()
    revise(
        installation,
        "test",
        "admin",
        "Edited",
        lambda study: study.but(recruiting=study.recruiting.but(**expected)),
    )
    open_study(installation, "test")
    assert not warns()
    assert "belongs to another study" in client.get(f"/s/{signer.link(**foreign)}").text
    assert "I agree" in client.get(f"/s/{signer.link()}").text


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_signed_links_study_id_cannot_be_changed(client, signer):
    assert "belongs to another study" in client.get(f"/s/{signer.link().replace(STUDY, 'other')}").text


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_the_builder_takes_prolifics_study_ids_one_a_line(installation, admin):
    create_study(installation, on_prolific(short_study("balance"), signed=True), "test")
    assert admin.visit("design/recruiting").fields["f.recruiting.study_ids"] == ""
    admin.save({"recruiting.workspace_id": WORKSPACE, "recruiting.study_ids": f"{STUDY}\r\n{'a' * 24}"})
    recruiting = draft_of(installation, "test").recruiting
    assert (recruiting.workspace_id, recruiting.study_ids) == (WORKSPACE, (STUDY, "a" * 24))


def test_keys_that_cannot_be_fetched_ask_for_a_reload(client, signer):
    signer.stop()
    assert "could not be checked" in client.get(f"/s/{signer.link()}").text


def test_consent_is_recorded_with_its_version_and_is_asked_again_if_the_text_changed(
    installation, client, exported, tmp_path
):
    page = client.get(f"/s/{launch(installation, short_study('balance'))}").text
    assert "have your data erased" in page
    revise(installation, "test", "admin", "Edited", lambda study: study.but(consent="New terms"))
    open_study(installation, "test")
    again = client.post(
        "/s/test", data={"consent": "yes", **{name: hidden(page, name) for name in ("nonce", "text")}}
    )
    assert again.status_code == 409
    assert "New terms" in again.text
    Person.consenting(installation, client, "test")
    (row,) = exported("participants")
    versions = json.loads((tmp_path / "export" / "manifest.json").read_text())["versions"]
    consents = [version["consent_version"] for version in versions]
    assert consents == [hidden(page, "text"), row["consent_version"]]


def test_declining_and_screening_have_their_own_codes(installation, client, arrive):
    launch(installation, with_checks({"id": "fits", "check": "screening"}, target=1))
    assert "CODE-no_consent" in client.post(f"/s/{from_prolific(1)}", data={"consent": "no"}).text
    unfit = arrive(1)
    unfit.answer(fits="c")
    assert "CODE-screened_out" in unfit.reads
    fit = arrive(2)
    fit.answer(fits="b")
    assert "Task 1" in fit.reads


def test_one_failed_attention_check_is_paid_but_excluded_and_two_end_the_study(
    installation, admin, arrive, exported
):
    checks = ({"id": name, "check": "attention"} for name in ("one", "two"))
    launch(
        installation,
        with_checks(
            *checks, target=1, exclusions={"max_failed_attention_checks": 0}, pay={"per_cell": {"all": 1}}
        ),
    )
    once = arrive(1)
    once.answer(one="c")
    twice = arrive(2)
    twice.answer(one="c", two="c")
    assert "CODE-completed" in once.finish().reads
    assert "CODE-failed_checks" in twice.reads
    found = [
        (row["exclusion_reason"], row["failed_attention_checks"], row["bonus_earned"])
        for row in exported("participants")
    ]
    assert found == [("attention_checks", "1", "1.00"), ("not_completed", "2", "")]
    assert "0 of 1" in admin.visit("").reads
    assert "so may be rejected" in admin.visit("pay").reads


def test_withdrawing_frees_a_place_and_an_exclusion_on_outcomes_does_not(
    installation, client, arrive, exported
):
    launch(
        installation,
        changed(
            on_prolific(short_study("currency")),
            target=1,
            exclusions={"max_low_quality_plans": 0, "low_quality": 2},
        ),
    )
    ending = client.post(f"{arrive(1).address}/withdraw", data={"do": "stop"}, follow_redirects=True)
    assert "CODE-withdrawn" in ending.text
    arrive(2).finish()
    assert [row["exclusion_reason"] for row in exported("participants")] == [
        "not_completed",
        "low_quality_plans",
    ]
    decide(installation, "test", "admin", "p0002", False, "Too slow")
    assert "CODE-full" in client.get(f"/s/{from_prolific(3)}").text


def test_a_clone_has_no_code_or_exit_address_at_a_break(installation, admin):
    rest = {"kind": "break", "code": "SITTING-1", "url": "https://example.org/done"}
    study = on_prolific(short_study("balance"), signed=True, study_ids=[STUDY])
    create_study(installation, changed(study, pages=[rest, {"kind": "tasks"}]), "test")
    admin.visit("/admin/new?source=clone:test").press("create", slug="main")
    cloned = draft_of(installation, "main").pages[0]
    assert (cloned.code, cloned.url) == (None, None)
    assert draft_of(installation, "main").recruiting.study_ids == ()


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_launch_warns_of_a_sittings_code_that_is_used_twice(installation):
    def in_sittings(first, last):
        pages = [{"kind": "break", "code": first}, {"kind": "tasks"}]
        return changed(
            on_prolific(short_study("balance")), pages=pages, endings={"completed": {"code": last}}
        )

    launch(installation, in_sittings("ONE", "TWO"))
    create_study(installation, in_sittings("ONE", "OTHER"), "copy")
    create_study(installation, in_sittings("SAME", "SAME"), "slip")
    copy, slip = ({check.title for check in review(installation, slug).checks} for slug in ("copy", "slip"))
    assert {title for title in copy - slip if "code" in title} == {"Study test has the same completion code"}
    assert {title for title in slip - copy if "code" in title} == {"Two sittings have the same code"}


def test_a_pilot_stays_for_as_long_as_a_study_keeps_its_people_out(installation, client, arrive):
    launch(installation, on_prolific(short_study("balance")), "pilot")
    arrive(1, "pilot")
    set_status(installation, "pilot", "closed")
    launch(installation, on_prolific(short_study("balance"), keep_out=["pilot"]))
    for status in ("paused", "open"):
        set_status(installation, "test", status)
        with pytest.raises(Refused, match="“test” keeps out this study's people"):
            delete_study(installation, "pilot", "admin", "pilot")
    assert "CODE-repeated" in client.get(f"/s/{from_prolific(1)}").text
    set_status(installation, "test", "closed")
    delete_study(installation, "pilot", "admin", "pilot")
    with pytest.raises(Refused, match="“pilot”, which has been deleted"):
        set_status(installation, "test", "open")
    with pytest.raises(Refused, match="keep out does not exist"):
        open_study(installation, "test")


def test_erasure_leaves_people_the_code_that_they_were_given(installation, client, arrive):
    launch(installation, with_checks({"id": "fits", "check": "screening"}))
    done, unfit, busy = arrive(1).finish(), arrive(2), arrive(3)
    unfit.answer(fits="c")
    for person, ending in ((done, "completed"), (unfit, "screened_out"), (busy, "withdrawn")):
        page = client.post(f"{person.address}/withdraw", data={"do": "erase"}, follow_redirects=True).text
        assert "has been erased" in page
        assert set(re.findall(r"CODE-(\w+)", page)) == {ending}


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_an_erased_completer_is_not_asked_to_cancel_when_the_address_needed_their_id(installation, client):
    launch(installation, changed(short_study("balance"), recruiting={"platform": "sona"}, endings=CREDIT))
    person = Person.consenting(installation, client, "test?id=7F").finish()
    page = client.post(f"{person.address}/withdraw", data={"do": "erase"}, follow_redirects=True).text
    assert "You can close this page" in page


def test_a_study_that_could_pay_nobody_does_not_open_and_a_clone_has_no_codes(installation, admin):
    launch(installation, on_prolific(short_study("balance")))
    admin.visit("/admin/new?source=clone:test").press("create", slug="main")
    assert draft_of(installation, "main").endings.completed.code is None
    with pytest.raises(Refused, match="Nobody could be paid"):
        open_study(installation, "main")
    create_study(installation, on_prolific(preset(), keep_out=["pliot"]), "other")
    titles = {check.title for check in review(installation, "other").checks}
    assert {"Study test has the same completion code", "A study to keep out does not exist"} <= titles


def test_recruiters_ids_reach_only_researchers(installation, app, admin, arrive, exported, tmp_path):
    launch(installation, on_prolific(short_study("balance")))
    arrive(1).finish()
    analyst, search = Admin(app, "analyst", "analyst"), f"participants?text={prolific_id(1).upper()}"
    assert "p0001" in admin.visit(search).reads
    assert "p0001" not in analyst.visit(search).reads
    assert prolific_id(1) in admin.visit("participants/p0001").page
    assert prolific_id(1) in admin.visit("pay/ids.csv").page
    exported("events")
    seen = analyst.visit("participants/p0001").page + "".join(
        file.read_text() for file in (tmp_path / "export").iterdir()
    )
    assert prolific_id(1) not in seen
