"""A study in German is opened, taken and exported. tests/rebuilding/inbox.py builds one in the forms."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import revise
from app.usecases.authoring.media.editing import upload
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.studies import create_study, open_study
from tests.e2e.test_admin_pages import Researcher
from tests.e2e.test_languages import in_hebrew_letters
from tests.support.browser import Visitor, inspect
from tests.support.designs import from_yaml
from tests.support.media import picture
from tests.support.person import pick, rows
from tests.support.studies import preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]
WHO = {"Werkzeug": "einem Programm", "Partnerin": "Ihrer digitalen Kollegin"}
STYLES = {"zusehen": "Sie sehen nur zu.", "freigeben": "Sie geben jede Aktion frei."}
ROWS = ("Ich hatte die Kontrolle", "Es war mühsam")
STUDY = f"""
based_on: plan-then-execute
title: Arbeiten mit KI
language: de
consent: Machen Sie **freiwillig** mit?
debrief: Wir untersuchen, wie Menschen eine KI beaufsichtigen.
factors:
  - name: rahmung
    levels: [Werkzeug, Partnerin]
    texts: {{wer: {WHO}}}
  - name: stil
    within: true
    levels: {{zusehen: {{}}, freigeben: {{execution: user}}}}
settings: {{step_seconds: 0}}
tasks: {[task.id for task in preset().tasks[3:5]]}
hypotheses: []
plan_questions:
  id: plan
  title: Ihre Einschätzung
  items:
    - id: trust_p
      kind: choice
      text: Vertrauen Sie dem Plan?
      options: &ja [{{value: 1, label: Ja}}, {{value: 0, label: Nein}}]
execution_questions:
  id: ergebnis
  title: Ihre Einschätzung
  items: [{{id: trust_e, kind: choice, text: "Vertrauen Sie dem Ergebnis?", options: *ja}}]
pages:
  - kind: questionnaire
    questionnaire:
      id: person
      title: Zu Ihrer Person
      items:
        - {{id: land, kind: dropdown, text: "Wo wohnen Sie?", options: [Baden-Württemberg, Thüringen]}}
        - {{id: nutzt, kind: choice, text: "Nutzen Sie **KI**?", options: [Ja, Nein]}}
        - {{id: wofuer, kind: text, text: "Wofür?", when: {{answer.nutzt: Ja}}}}
  - kind: text
    title: So geht es
    sections:
      - text: Grüße nach ${{answer.land}}! Sie arbeiten mit ${{factor.rahmung.wer}}.
      - text: "![Der Ablauf](Ablauf.png)"
  - kind: block
    factor: stil
    pages:
      - kind: text
        title: Der nächste Teil
        sections: {[{"when": {"factor.stil": level}, "text": text} for level, text in STYLES.items()]}
      - kind: tasks
      - kind: questionnaire
        questionnaire:
          id: rueckblick
          title: Ihr Erleben
          items:
            - id: erleben
              kind: matrix
              text: Was trifft zu?
              rows: {list(ROWS)}
              labels: [gar nicht, kaum, teils, ziemlich, völlig]
"""


def take(visitor, link, name, ticks):
    """Takes the study, and looks at every page. Gives the framing, and each block's style."""
    page = visitor.page
    page.goto(link)
    inspect(page, f"{name}-consent")
    visitor.consent(link)
    expect(visitor.box("wofuer")).to_have_count(0)
    page.get_by_label("Wo wohnen Sie?").select_option(label="Thüringen")
    page.get_by_label("Ja", exact=True).check()
    visitor.box("wofuer").fill("Für Briefe, „größtenteils“")
    inspect(page, f"{name}-person")
    visitor.go_on()

    expect(page.get_by_role("main")).to_contain_text("Grüße nach Thüringen!")
    expect(page.get_by_alt_text("Der Ablauf")).to_have_js_property("naturalWidth", 480)
    [framing] = [level for level, text in WHO.items() if text in page.inner_text("main")]
    inspect(page, f"{name}-welcome")
    visitor.go_on()
    styles = [take_block(visitor, f"{name}-block-{number}", own) for number, own in enumerate(ticks, 1)]
    assert visitor.screen.ending == "completed"
    inspect(page, f"{name}-ending")
    return framing, styles


def take_block(visitor, name, ticks):
    page = visitor.page
    [style] = [level for level, text in STYLES.items() if text in page.inner_text("main")]
    inspect(page, f"{name}-instructions")
    visitor.go_on()
    visitor.choose(trust_p=1)
    inspect(page, f"{name}-plan")
    visitor.go_on()
    assert (visitor.screen.stage == "deciding") == (style == "freigeben")
    if style == "freigeben":
        inspect(page, f"{name}-deciding")
    visitor.accept_steps()
    visitor.choose(trust_e=0)
    inspect(page, f"{name}-result")
    visitor.go_on()
    for row, label in zip(ROWS, ticks, strict=True):
        page.get_by_role("radiogroup", name=row).get_by_label(label, exact=True).check()
    inspect(page, f"{name}-matrix")
    visitor.go_on()
    return style


def test_a_german_studys_export_holds_what_was_clicked(installation, admin, server, new_page):
    create_study(installation, from_yaml(STUDY), "test")
    image = picture("teal", size=(480, 120))
    upload(installation, "test", "admin", [Supplied("Ablauf.png", len(image), lambda: image)])
    builder = Researcher(new_page(), server).log_in()
    builder.visit("/studies/test/design")
    builder.press("review")
    expect(builder.page.locator("[data-check=warning]", has_text="English")).to_contain_text("alarm")
    builder.press("open")

    link, ticks = f"{server.url}/s/test", [("völlig", "kaum"), ("teils", "gar nicht")]
    visitor = Visitor(new_page())
    framing, styles = take(visitor, link, "german", ticks)
    assert visitor.heading == "Vielen Dank für Ihre Teilnahme"
    builder.go("monitor")

    def table(name):
        builder.go("data")
        return rows(builder.download(name))

    [person] = table("participants.csv")
    answers = pick(person, "rahmung", "land", "nutzt", "wofuer", "wofuer.shown", "status")
    assert answers == [framing, "Thüringen", "Ja", "Für Briefe, „größtenteils“", "1", "completed"]
    assert [[row["stil"], *list(row.values())[-2:]] for row in table("blocks.csv")] == [
        [styles[0], "5", "2"],
        [styles[1], "3", "1"],
    ]
    assert [pick(row, "block", "stil", "trust_p", "trust_e") for row in table("trials.csv")] == [
        ["1", styles[0], "1", "0"],
        ["2", styles[1], "1", "0"],
    ]

    revise(installation, "test", "admin", "Right to left", in_hebrew_letters)
    open_study(installation, "test")
    mirrored = Visitor(new_page())
    other_framing, _ = take(mirrored, link, "right-to-left", ticks)
    expect(mirrored.page.locator("html")).to_have_attribute("dir", "rtl")
    assert other_framing != framing
