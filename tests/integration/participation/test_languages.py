"""Participants read Planlab's words in the study's language, as the study and their level replace them."""

import re

import pytest

from app.domain.base import STORED
from app.domain.study.consent import consent_version
from app.domain.study.definition import Study
from app.usecases.authoring.studies import create_study
from app.usecases.participation.admission import bot_pass
from tests.support.person import Person, hidden, words
from tests.support.studies import changed, launch, on_prolific, short_study

pytestmark = pytest.mark.only_on("sqlite")


def reading(*more_pages, **fields):
    """A study with one page of text."""
    pages = [*more_pages, {"kind": "text", "title": "T", "sections": [{"text": "..."}]}]
    return Study(title="S", consent="...", pages=pages, **fields)


@pytest.fixture
def take(installation, client):
    def take(study, slug="test"):
        return Person.consenting(installation, client, launch(installation, study, slug))

    return take


@pytest.mark.slow
def test_a_german_study_is_german_from_consent_to_its_ending(take, client):
    person = take(reading(language="DE"))
    consent = client.get("/s/test").text
    assert '<html lang="de" dir="ltr">' in consent
    assert "Wir zeichnen auf, wie lange" in consent
    person.forge("nonsense")
    assert "Diese Anfrage konnte nicht verstanden werden" in person.reads
    assert "Ihre Antworten sind gespeichert." in person.finish().reads
    assert "Ihre Daten löschen?" in client.get(f"{person.address}/withdraw").text


def test_the_consent_version_names_the_words_that_were_shown():
    replaced = reading(phrases={"We record how long you spend on each page.": "We time you."})
    versions = [consent_version(study) for study in (reading(), reading(language="de"), replaced)]
    assert len(set(versions)) == 3
    assert versions[0] == "c6584db9fada", "An English study keeps the version that earlier releases gave it."


@pytest.mark.slow
def test_an_ending_that_the_study_wrote_stays_as_written(take):
    person = take(reading(language="de", endings={"completed": "**Close**"}))
    assert "<strong>Close</strong>" in person.finish().page


@pytest.mark.slow
def test_a_break_has_its_dates_in_the_language(take):
    person = take(reading({"kind": "break"}, language="es"))
    assert "Gracias. Eso es todo por hoy." in person.reads
    assert re.search(r"desde el \w+, \d+ de \w+ de \d{4}, \d+:\d\d UTC", person.reads)


@pytest.mark.slow
def test_errors_are_in_the_language_wherever_the_study_is_known(installation, client, take):
    person = take(reading(language="de"))
    launch(installation, on_prolific(reading(language="zh")), "paid")
    create_study(installation, reading(language="es"), "draft")
    assert "Seite nicht gefunden" in client.get(f"{person.address}/cut").text
    assert "Das war nicht möglich" in client.put(person.address).text
    assert "höchstens 1 MB" in client.post(person.address, data={"do": "x" * 1_000_001}).text
    assert "请从 Prolific 重新打开研究" in client.get("/s/paid").text
    assert "Este estudio no está abierto" in client.get("/s/draft").text
    assert "Page not found" in client.get("/p/nobody").text


@pytest.mark.slow
def test_replacements_and_values_stay_text(take):
    phrases = {
        "Your code is {code}": "<b>{code}</b> &",
        "Your answers are saved.": "*[a](b)*",
        "Close": "'\"<",
    }
    person = take(reading(phrases=phrases, endings={"completed": {"code": "C1"}})).finish()
    assert re.search("&lt;b&gt;<strong [^>]+>C1</strong>&lt;/b&gt; &amp;", person.page)
    assert "<p>*[a](b)*</p>" in person.page
    assert "&#34;&#39;\\&#34;&lt;&#34;" in person.page


@pytest.mark.slow
def test_each_level_and_each_study_gets_its_own_words_from_the_same_caches(installation, app, take):
    factor = {"name": "role", "levels": ["tool", "partner"], "phrases": {"partner": {"Help": "Beistand"}}}
    study = changed(short_study("currency"), language="de", phrases={"Help": "Anleitung"}, factors=[factor])
    launch(installation, study, "both")
    people = [Person.consenting(installation, app.test_client(), "both") for _ in range(2)]
    pages = {person.here.state.levels["role"]: person.reads for person in people}
    pages["english"] = take(short_study("currency")).reads
    shown = {name: set(re.findall(r"\b(Help|Anleitung|Beistand)\b", page)) for name, page in pages.items()}
    assert shown == {"tool": {"Anleitung"}, "partner": {"Beistand"}, "english": {"Help"}}


@pytest.mark.slow
def test_the_replay_shows_their_screen_on_an_english_page(take, admin):
    take(changed(short_study("currency"), language="he", phrases={"Help": "עזרה"})).finish()
    page = admin.visit("participants/p0001/trials/1/1").page
    assert '<html lang="en" dir="ltr">' in page
    assert "עזרה" in page.partition('lang="he" dir="rtl"')[2]


@pytest.mark.slow
def test_a_stored_study_runs_with_a_replacement_that_no_longer_fits(installation, client):
    phrases = {"A phrase that is gone": "x", "Before you begin": "Dear {name}"}
    stored = Study.model_validate(reading().model_dump() | {"phrases": phrases}, context=STORED)
    create_study(installation, stored, "test")
    page = client.get("/s/test", query_string={"bot": bot_pass(installation, "test")}).text
    assert "Dear {name}" in words(page)
    assert hidden(page, "nonce")
