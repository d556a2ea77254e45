"""Under the pseudo-language, bots meet no untranslated phrase of Planlab's."""

import re
from urllib.parse import parse_qsl

import httpx2
import pytest
from jinja2 import ChoiceLoader, DictLoader

from app.bots.bot import Bot
from app.domain.languages.codes import PSEUDO
from app.domain.study.definition import Study
from app.usecases.authoring.study_files import built_in
from app.usecases.participation.admission import bot_pass
from tests.support.catalogues import ROOT
from tests.support.pseudo import Checker
from tests.support.stand_ins import any_right_call
from tests.support.studies import changed, launch, preset, short_study

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]


def untranslated_on_the_way(installation, app, study):
    """What bots in every cell meet in English, also in the forms that they could open."""
    study = changed(study, language=PSEUDO)
    slug, checker, found, opened = launch(installation, study), Checker(study), set(), set()

    def note_typed(request):
        sent = parse_qsl(request.read().decode())
        checker.set_aside([value for name, value in sent if name.startswith("typed.")])

    def check(response):
        html = response.read().decode()
        if response.is_redirect:
            return
        checker.set_aside([f"http://localhost{response.url.path}"])
        found.update(checker.untranslated(html))
        stage = tuple(re.findall(r'data-stage="(\w+)"', html))
        for form in re.findall(r'name="open" value="([^"]+)"', html):
            if (key := (stage, form.rstrip("0123456789"))) not in opened:
                opened.add(key)
                client.get(response.url.path, params={"open": form})

    hooks = {"request": [note_typed], "response": [check]}
    transport = httpx2.WSGITransport(app)
    with httpx2.Client(base_url="http://localhost", transport=transport, event_hooks=hooks) as client:
        endings = set()
        for number in range(max(2, len(study.cells))):
            bot = Bot(client, slug, bot_pass(installation, slug), study, seed=1, number=number)
            endings.add(bot.run())
            client.get(f"{bot.address}/withdraw")
    assert "completed" in endings
    return found


@pytest.mark.parametrize("name", built_in(Study))
def test_bots_meet_no_untranslated_phrase_in_a_preset(installation, app, model, name):
    study = preset(name)
    if any(settings.assistant_abilities.calls_model for settings in study.all_settings):
        model.otherwise = any_right_call(study)
        study = study.but(settings=study.settings.but(model="m", base_url=model.url))
    assert untranslated_on_the_way(installation, app, study) == set()


def test_they_do_meet_what_is_not_marked(installation, app, monkeypatch):
    name = "participant/consent.html"
    source = (ROOT / "templates" / name).read_text("utf-8")
    source = source.replace('{{ _("I do not agree") }}', "I do not agree").replace(
        "<form", '<form title="Agree"'
    )
    app.jinja_env.loader = ChoiceLoader([DictLoader({name: source}), app.jinja_env.loader])
    monkeypatch.setattr("app.domain.study.consent._recorded", lambda study: "We time you.")
    found = untranslated_on_the_way(installation, app, short_study("currency"))
    assert {text[:14] for text in found} == {"I do not agree", "Agree", "We time you. Ý"}
