"""Choosing a language and replacing phrases, in a study file and in the builder, and what Launch says."""

import csv
import io
from urllib.parse import urlencode

import pytest
from openpyxl import Workbook

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.table_files import csv_text
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.language_checks import language_checks
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study
from tests.support.studies import changed, preset

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]
WAIT = "{reason} Please try again in a minute."
HEAD = "title: S\nconsent: Ja?\npages: [{kind: text, title: T, sections: [{text: x}]}]\n"
PAGE = "design/language"
PARTNER = f"{PAGE}?factor=role&level=partner"


def small(**fields):
    pages = [{"kind": "text", "title": "T", "sections": [{"text": "x"}]}]
    factors = [{"name": "role", "levels": ["tool", "partner"]}]
    return Study(title="S", consent="Ja?", pages=pages, factors=factors, **fields)


@pytest.fixture
def load(tmp_path):
    def load(text, **tables):
        (tmp_path / "study.yaml").write_text(HEAD + text, "utf-8")
        for name, table in tables.items():
            (tmp_path / f"{name}.csv").write_text(table, "utf-8")
        return load_study(str(tmp_path / "study.yaml"), None)

    return load


@pytest.fixture
def draft(installation, admin):
    create_study(installation, small(language="de"), "test")
    admin.visit(PAGE)
    return lambda: draft_of(installation, "test")


def downloaded(admin, query=""):
    text = admin.client.get(f"/admin/studies/test/{PAGE}/phrases.csv{query}").data.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_a_study_file_names_tables_for_itself_and_for_a_level(load):
    study = load(
        "language: de\nphrases: all.csv\nfactors: [{name: role, levels: [a, b], phrases: {b: b.csv}}]",
        all="phrase,translation\nContinue,Vorwärts\nClose,Schließen\n",
        b="phrase,translation\nContinue,Vorwärts\nClose,Zu\n",
    )
    assert study.phrases == {"Continue": "Vorwärts"}
    assert study.factors[0].phrases == {"b": {"Close": "Zu"}}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("language: Klingonish", "line 4: language: “Klingonish” is not the code of a language"),
        ("phrases:\n  Close: Zu\n  Continu: Los", "line 6: .*did you mean “Continue”"),
        ("phrases:\n  Close: [Zu]", "line 5: .*give a text"),
        ("phrases:\n  Close: '{x}'", "line 5: .*is not a placeholder"),
        ("phrases: gone.csv", "line 4: phrases: .*gone.csv"),
        ("phrases: bad.csv", "line 4: phrases: bad.csv: row 2: .*did you mean “Close”"),
    ],
)
def test_a_fault_in_a_study_file_is_refused_with_its_line(load, text, reason):
    with pytest.raises(Refused, match=reason):
        load(text, bad="phrase,translation\nclose,Zu\n")


def test_the_builder_sets_the_language(admin, draft):
    admin.press("language", language="Polski", expect=422)
    assert "not the code of a language" in admin.error_at("language")
    admin.press("language", language="polish")
    assert draft().language == "pl"
    admin.press("language", language="pt_br")
    assert draft().language == "pt-BR"
    assert "phrases are left in English" in admin.reads


@pytest.mark.parametrize("language", ["en", "de", "es", "zh"])
def test_the_downloaded_table_changes_nothing_when_uploaded(admin, draft, language):
    admin.press("language", language=language)
    rows = downloaded(admin)
    next(row for row in rows if row["phrase"] == "Close")["translation"] = "X"
    admin.press("upload", file=csv_text(rows[0], [row.values() for row in rows]).encode())
    assert draft().phrases == {"Close": "X"}


def test_a_workbook_adds_a_language(admin, draft):
    admin.press("language", language="pl")
    rows = downloaded(admin)
    assert [row["form"] for row in rows if row["phrase"] == WAIT] == ["one", "few", "many"]
    book, saved = Workbook(), io.BytesIO()
    book.active.append(list(rows[0]))
    for row in rows:
        if row["in_this_study"] == "1":
            english = row["note"].partition("“")[2][:-1] or row["phrase"]
            book.active.append([row["phrase"], f"ż {english}", row["form"]])
    book.save(saved)
    admin.press("upload", file=saved.getvalue())
    assert "Planlab's phrases are all in Polish" in admin.reads
    assert draft().phrases["Close"] == "ż Close"


def test_a_faulty_table_saves_nothing(admin, draft):
    admin.press("upload", file=b"phrase,translation\nClose,Zu\nContinu,Los\n", expect=422)
    assert "row 3" in admin.error_at("file")
    assert draft().phrases == {}


def test_one_phrase_is_changed_for_a_level_and_restored(admin, draft):
    admin.visit(f"{PAGE}/phrase?" + urlencode({"factor": "role", "level": "partner", "english": WAIT}))
    admin.press("save", {"words.one": "Gleich."}, expect=422)
    assert "{reason}" in admin.error_at("words.one")
    assert admin.fields["words.one"] == "Gleich."
    admin.press("save", {"words.one": "{reason} Gleich."})
    assert draft().factors[0].phrases["partner"][WAIT]["one"] == "{reason} Gleich."
    assert draft().phrases == {}
    admin.visit(PARTNER).press(f"restore:{WAIT}")
    assert draft().factors[0].phrases == {}


def test_removing_all_does_not_remove_what_was_added_unseen(admin, draft):
    admin.press("upload", file=b"phrase,translation\nClose,Zu\n")
    earlier = admin.page
    admin.press("upload", file=b"phrase,translation\nContinue,Los\n")
    admin.page = earlier
    admin.press("restore-all", expect=409)
    assert len(draft().phrases) == 2
    admin.press("restore-all")
    assert draft().phrases == {}


def test_outdated_replacements_are_pointed_out_and_removed_one_by_one(installation, admin):
    create_study(installation, small().but(phrases={"Continue!": "Go", "Gone": "x", "Close": "Shut"}), "test")
    assert "did you mean “Continue”?" in admin.visit(PAGE).reads
    admin.press("restore:Continue!")
    assert list(draft_of(installation, "test").phrases) == ["Gone", "Close"]


def test_launch_names_what_is_left_in_english(installation, admin):
    create_study(installation, changed(preset(), language="de", consent="Einverstanden?"), "test")
    page = admin.visit("launch").reads
    assert "Planlab's German is model-translated" in page
    assert "Planlab's phrases are all in German" in page
    assert "Built-in texts are left in English" in page
    assert "the debrief, the page “How it works”" in page
    assert "the consent," not in page


def test_a_study_with_texts_of_its_own_gets_no_warning():
    assert [check.level for check in language_checks(small(language="de"))] == ["note", "good"]
    assert not list(language_checks(changed(preset(), language="en-US")))


def test_only_phrases_that_the_study_can_show_count_as_left_in_english():
    def count(study):
        return int(next(language_checks(changed(study, language="fr"))).title.split()[0].replace(",", ""))

    assert 0 < count(small()) < count(preset()) < count(preset("trust-interventions"))


def test_saving_the_factors_keeps_a_levels_phrases(admin, draft):
    admin.visit(PARTNER).press("upload", file=b"phrase,translation\nClose,Zu\n")
    admin.visit("design/factors").save()
    assert draft().factors[0].phrases == {"partner": {"Close": "Zu"}}
