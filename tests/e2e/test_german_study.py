"""A lab's own study in German: built through the forms alone, taken, and exported."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import open_study
from tests.e2e.test_admin_pages import Researcher
from tests.e2e.test_languages import in_hebrew_letters
from tests.support.browser import Visitor, inspect
from tests.support.media import picture
from tests.support.person import pick, rows

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]
WHO = {"Werkzeug": "einem Programm", "Partnerin": "Ihrer digitalen Kollegin"}
STYLES = {"zusehen": "Sie sehen nur zu.", "freigeben": "Sie geben jede Aktion frei."}
ROWS = ("Ich hatte die Kontrolle", "Es war mühsam")


class Builder(Researcher):
    def fill(self, path, **texts):
        for name, text in texts.items():
            self.field(f"{path}.{name}").fill(text)

    def add(self, path):
        """Adds a row to a list, and gives its path."""
        self.press(f"add:{path}")
        return f"{path}.{self.field(path).input_value().split()[-1]}"

    def keep_only(self, path, *keys):
        for key in self.field(path).input_value().split():
            if int(key) not in keys:
                self.press(f"remove:{path}:{key}")

    def tick(self, name, value="true"):
        self.click(self.page.locator(f'[type=checkbox][name="{name}"][value="{value}"]'))

    def only_if(self, path, key, value):
        self.row(path).get_by_text("More: optional").click()
        row = self.add(f"{path}.when")
        self.choose(f"{row}.key", key)
        self.tick(f"{row}.{key}", value)

    def item(self, path, name, kind, **texts):
        if not self.field(f"{path}.id").is_visible():
            self.unfold(path)
        self.choose(f"{path}.kind", kind)
        if "labels" in texts:
            self.choose(f"{path}.points", "own")
        self.fill(path, id=name, **texts)

    def add_page(self, number, kind):
        self.click(self.page.locator(f'[data-add="{number}"]'))
        self.click(self.page.locator(f'[data-kind="{kind}"]'))


def begin_in_german(builder):
    builder.press("new-study")
    builder.press("use:preset:plan-then-execute")
    builder.field("name").fill("Test")
    builder.press("create")
    builder.go("consent")
    builder.fill("f", title="Arbeiten mit KI", consent="Machen Sie **freiwillig** mit?")
    builder.fill("f", debrief="Wir untersuchen, wie Menschen eine KI beaufsichtigen.")
    builder.save()
    builder.go("language")
    builder.field("language").fill("de")
    builder.press("language")
    builder.go("media")
    image = {"name": "Ablauf.png", "mimeType": "image/png", "buffer": picture("teal", size=(480, 120))}
    builder.page.get_by_label("Add files").set_input_files(image)
    builder.press("upload")
    builder.remove_pages(1, 2, 3, 4, 6, 7, 8)
    builder.go("tasks")
    builder.keep_only("f.tasks", 3, 4)
    builder.save()


def add_factors(builder):
    builder.go("hypotheses")
    builder.press("clear:f.hypotheses")
    builder.save()
    builder.go("factors")
    builder.keep_only("f.factors")
    framing = builder.add("f.factors")
    builder.fill(framing, **{"name": "rahmung", "levels.0.key": "Werkzeug", "levels.1.key": "Partnerin"})
    text = builder.add(f"{framing}.texts")
    builder.fill(text, **{"key": "wer", "value.0": WHO["Werkzeug"], "value.1": WHO["Partnerin"]})
    style = builder.add("f.factors")
    builder.fill(style, **{"name": "stil", "levels.0.key": "zusehen", "levels.1.key": "freigeben"})
    builder.click(builder.row(style).get_by_role("radio", name="Within participants"))
    builder.unfold(f"{style}.levels.1")
    setting = builder.add(f"{style}.levels.1.value")
    builder.choose(f"{setting}.key", "execution")
    builder.choose(f"{setting}.execution", "user")
    builder.inspect("builder-label-factor")
    builder.save()


def write_questionnaires(builder):
    for moment, about in (("After the plan", "dem Plan"), ("After the result", "dem Ergebnis")):
        builder.go("overview")
        builder.click(builder.page.get_by_role("link", name=moment))
        builder.keep_only("f.items", 0)
        builder.unfold("f.items.0")
        builder.fill("f", title="Ihre Einschätzung")
        builder.fill("f.items.0", text=f"Vertrauen Sie {about}?", options="Ja {value: 1}\nNein {value: 0}")
        builder.save()
    builder.add_page("1", "questionnaire")
    builder.fill("f", title="Zu Ihrer Person")
    states = "Bayern\nBaden-Württemberg\nThüringen"
    builder.item("f.items.0", "land", "dropdown", text="Wo wohnen Sie?", options=states)
    builder.item(builder.add("f.items"), "nutzt", "choice", text="Nutzen Sie **KI**?", options="Ja\nNein")
    follow_up = builder.add("f.items")
    builder.item(follow_up, "wofuer", "text", text="Wofür?")
    builder.only_if(follow_up, "answer.nutzt", "Ja")
    builder.inspect("builder-follow-up")
    builder.save()
    builder.add_page("3", "questionnaire")
    builder.fill("f", title="Ihr Erleben")
    labels = "gar nicht\nkaum\nteils\nziemlich\nvöllig"
    builder.item("f.items.0", "erleben", "matrix", text="Was trifft zu?", rows="\n".join(ROWS), labels=labels)
    builder.save()


def arrange_pages(builder):
    builder.add_page("2", "text")
    passage = (
        "Grüße nach ${answer.land}! Sie arbeiten mit ${factor.rahmung.wer}.\n\n![Der Ablauf](Ablauf.png)"
    )
    builder.fill("f", **{"title": "So geht es", "sections.0.text": passage})
    builder.save()
    builder.add_page("3", "block")
    builder.tick("f.gathered", "3")
    builder.tick("f.gathered", "4")
    builder.inspect("builder-block")
    builder.save()
    builder.add_page("3.1", "text")
    builder.fill("f", title="Der nächste Teil")
    builder.press("split:stil")
    for level, text in STYLES.items():
        builder.page.get_by_label(f"Text for “{level}”", exact=True).fill(text)
    builder.save()
    builder.go("oversight")
    builder.fill("f", step_seconds="0")
    builder.save()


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


def test_a_german_study_is_built_in_the_forms_and_its_export_holds_what_was_clicked(
    installation, admin, server, new_page
):
    builder = Builder(new_page(), server).log_in()
    for step in (begin_in_german, add_factors, write_questionnaires, arrange_pages):
        step(builder)
    builder.press("review")
    expect(builder.page.locator("[data-check=warning]", has_text="English")).to_contain_text("alarm")
    builder.inspect("builder-launch")
    builder.press("open")

    link, ticks = f"{server.url}/s/test", [("völlig", "kaum"), ("teils", "gar nicht")]
    visitor = Visitor(new_page())
    framing, styles = take(visitor, link, "german", ticks)
    assert visitor.heading == "Vielen Dank für Ihre Teilnahme"
    builder.go("monitor")
    builder.inspect("builder-monitor")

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
