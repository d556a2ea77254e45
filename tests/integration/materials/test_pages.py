"""The printable copy of a study's pages."""

import base64
import re
from typing import NamedTuple

import pytest

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.task import Script
from app.usecases.authoring.study_files import built_in
from app.usecases.materials.edition import Edition, named_edition
from app.usecases.materials.pages import Excerpt, pages_to_print
from app.web.materials.document import materials_html
from tests.support.media import picture, sound, study_text, write_files
from tests.support.person import Person, words
from tests.support.studies import OPEN, changed, launch, on_prolific, preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")

WHOLE = Excerpt()
FRAMING = {"name": "framing", "levels": ["tool", "partner"]}


class Shown(NamedTuple):
    number: int
    about: str
    audience: str
    words: str


def screens(html):
    end = r'(?=<article class="printed"|<section class="part"|</main>)'
    pattern = rf'id="screen-(\d+)">(.*?)<div class="screen"[^>]*>(.*?){end}'
    return [
        Shown(int(number), words(about), words(re.search(r'"audience">(.*?)</', about)[1]), words(screen))
        for number, about, screen in re.findall(pattern, html, re.DOTALL)
    ]


def having(html, text):
    return [screen for screen in screens(html) if text in screen.words]


def text(title, *sections, **more):
    parts = [{"text": one} if isinstance(one, str) else one for one in sections]
    return {"kind": "text", "title": title, "sections": parts, **more}


def asking(*items, **more):
    return {"kind": "questionnaire", "questionnaire": {"id": "q", "title": "Asked", "items": items, **more}}


def study_of(*pages, **more):
    return Study(title="Pages", consent="Do you agree?", pages=pages, **more)


@pytest.fixture
def printed(app, installation):
    return lambda study, excerpt=WHOLE: materials_html(app, installation, Edition(study, "0" * 64), excerpt)


def test_a_shared_page_is_printed_once_and_each_cell_has_its_own_words_and_route(printed):
    factor = FRAMING | {"texts": {"noun": {"tool": "a hammer", "partner": "a friend"}}}
    only = text("Extra", "Just for you", when={"factor.framing": "partner"})
    html = printed(
        study_of(text("Same", "For all"), text("Own", "It is ${factor.framing.noun}"), only, factors=[factor])
    )
    assert [(one.number, one.audience) for one in having(html, "For all")] == [(2, "Every cell")]
    assert [(one.number, one.audience) for one in having(html, "It is a")] == [
        (3, "Cell 1 · framing: tool"),
        (4, "Cell 2 · framing: partner"),
    ]
    assert "a friend" in screens(html)[3].words
    routes = words(html.partition("<nav")[2].partition("</nav>")[0])
    assert "Cell 1: tool Page Screens Consent 1 Same 2 Own 3 Endings" in routes
    assert "Cell 2: partner Page Screens Consent 1 Same 2 Own 4 Extra 5 Endings" in routes


def test_conditional_items_are_printed_with_their_condition_and_answers_as_placeholders(printed):
    options = [{"value": "c", "label": "A cat"}, {"value": "d", "label": "A dog"}]
    pet = {"id": "pet", "kind": "dropdown", "text": "Which pet?", "options": options}
    why = {"id": "why", "kind": "text", "text": "Why ${answer.pet}?", "when": {"answer.pet": "d"}}
    tools = {"id": "tools", "kind": "text", "text": "Which tool?", "when": {"factor.framing": "tool"}}
    later = text("Later", "Bye", {"text": "Meow", "when": {"answer.pet": {"not": "d"}}})
    html = printed(study_of(asking(pet, why, tools), later, factors=[FRAMING]))
    of_tool, of_partner = having(html, "Which pet?")
    assert (
        "A cat A dog Shown only if the answer to “Which pet?” is “A dog”. Why [answer: pet]?" in of_tool.words
    )
    assert "Which tool?" in of_tool.words
    assert "Which tool?" not in of_partner.words
    [screen] = having(html, "Meow")
    assert "The part “Meow” is shown only if the answer to “Which pet?” is not “A dog”." in screen.about


def test_a_block_is_printed_under_each_level_and_a_group_with_all_its_pages(printed):
    block = {"kind": "block", "factor": "framing", "pages": [text("Now", "Meet the ${factor.framing}")]}
    group = {"kind": "group", "draw": 1, "pages": [text("One", "First story"), text("Two", "Second story")]}
    html = printed(study_of(block, group, factors=[FRAMING | {"within": True}]))
    assert [one.audience for one in having(html, "Meet the")] == [
        "Everyone · framing: tool",
        "Everyone · framing: partner",
    ]
    assert len(having(html, " story")) == 2
    assert "Each person gets 1 of its 2 pages, drawn at random." in html


@pytest.mark.slow
def test_no_code_or_exit_address_is_printed_even_where_a_text_repeats_it(printed):
    pause = {"kind": "break", "code": "SECRET-BREAK", "url": "https://pay.example/SECRET?c=$code"}
    address = "https://tool.example/s?key=SECRET"
    outside = {"kind": "outside", "id": "tool", "title": "Tool", "address": address, "code": "SECRET-TOOL"}
    study = on_prolific(study_of(text("Hi", "Hello"), pause, outside))
    link = "https://app.prolific.com/submissions/complete?cc=CODE-completed"
    html = printed(changed(study, debrief=f"Enter CODE-completed, or [go back]({link})."))
    assert not re.search("SECRET|CODE-|pay.example|prolific.com", html)
    assert "Your code is •••••• Return to Prolific" in having(html, "Your answers are saved")[0].words
    assert having(html, "Your code for sitting 1 is ••••••")
    assert having(html, "Code from the other website")


@pytest.mark.slow
def test_the_file_stands_alone_and_a_researchers_markup_stays_text(app, installation, tmp_path):
    markdown = "![A cat](cat.png) ![Purring](purr.wav) <script>alert(1)</script>"
    files = {"study.yaml": study_text(markdown), "cat.png": picture(), "purr.wav": sound()}
    write_files(tmp_path, files)
    edition = named_edition(installation, str(tmp_path / "study.yaml"))
    html = materials_html(app, installation, edition, WHOLE)
    content = base64.b64encode(picture()).decode()
    assert re.findall(r'src="([^"]*)"', html) == [f"data:image/png;base64,{content}"] * 2
    assert having(html, "Audio: Purring <script>alert(1)</script>")
    assert not re.search(r'<script|<link|<form|url\(|href="[^#]', html)


def test_the_screens_are_in_the_studys_language(printed):
    html = printed(study_of(text("Hallo", "Guten Tag"), language="de"))
    assert '<div class="screen" lang="de"' in html
    assert having(html, "Guten Tag Weiter")


@pytest.mark.slow
def test_a_task_has_the_words_that_a_participant_reads(installation, client, printed):
    study = short_study("currency", scripted_mistakes="never")
    html = printed(study)
    on_paper = " ".join(screen.words for screen in screens(html))
    person = Person.consenting(installation, client, launch(installation, study))
    for stage in ("editing", "plan_questions", "deciding", "reviewing", "execution_questions"):
        work = person.until(stage).page.partition('<div class="work')[2].partition("</main>")[0]
        texts = {
            words(one) for one in re.findall(r"<(?:p|h2|h3|legend)\b.*?</(?:p|h2|h3|legend)>", work, re.S)
        }
        assert len(texts) >= 3
        assert [one for one in texts if one not in on_paper] == [], stage
    assert "is a script, and not a language model" in having(html, "Proceed")[0].about


@pytest.mark.slow
def test_a_live_model_is_never_asked_and_its_stand_in_is_marked(printed, model):
    unscripted = task("alarm").but(script=Script())
    live = {"assistant": "llm", "model": "any", "base_url": model.url, "plan_source": "live"}
    study = short_study("balance", **live, uncertainty="logprobs")
    html = printed(changed(study, tasks=[unscripted, OPEN]))
    assert not model.requests
    [whole] = [screen for screen in screens(html) if "The whole task" in screen.about]
    assert "what it writes varies" in whole.about
    assert "Scripted assistant" in whole.words
    assert "Result" in whole.words
    assert "so it is not printed" in having(html, "Ask the assistant")[0].about


@pytest.mark.slow
def test_each_error_that_can_be_planted_is_printed_and_owned_up_to(printed):
    study = short_study("currency", planted_errors="any", error_rate=0.01, scripted_mistakes="never")
    html = printed(study)
    wholes = [screen for screen in screens(html) if "The whole task" in screen.about]
    assert ["With a planted error" in one.about for one in wholes] == [False] + [True] * len(
        task("currency").errors
    )
    assert having(html, "We put errors into some tasks on purpose.")


@pytest.mark.slow
def test_every_stimulus_is_printed_with_each_levels_advice(printed):
    study = preset("hedged-advice")
    on_paper = " ".join(screen.words for screen in screens(printed(study)))
    advice = [text for stimulus in study.stimuli for text in stimulus.advice.values()]
    assert len(advice) > len(study.stimuli)
    assert [text for text in advice if text not in on_paper] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in(Study))
def test_every_preset_is_printed(app, installation, name):
    edition = named_edition(installation, name)
    cell = list(edition.study.cells)[-1]
    html = materials_html(app, installation, edition, Excerpt((cell,), first=1))
    assert "This is an excerpt." in html
    assert "${" not in html
    linked = set(re.findall(r'href="#screen-(\d+)"', html))
    assert {"1"} < linked <= {str(screen.number) for screen in screens(html)}


def test_too_many_tasks_are_refused_before_any_is_drawn_and_an_excerpt_fits():
    factors = [{"name": name, "levels": list("abcd")} for name in ("one", "two", "three")]
    study = short_study(
        "balance", "currency", "repair", "alarm", "flight", "trip", "credit-card", factors=factors
    )
    with pytest.raises(Refused, match="holds 400 tasks"):
        pages_to_print(study, WHOLE)
    assert len(pages_to_print(study, Excerpt(("a-b-c", "d-d-d")))) == 14
    assert len(pages_to_print(study, Excerpt(first=2))) == 128
