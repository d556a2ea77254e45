"""docs/reference.md and the schemas beside it say what the models say, of every field."""

import re

from app.usecases.authoring.schema import schema_of
from tests.reference import generated
from tests.reference.in_words import anchor
from tests.reference.outline import CHAPTERS
from tests.support.studies import ROOT

PAGE = ROOT / "docs" / "reference.md"


def models():
    schema = schema_of("study")
    return {
        name: one for name, one in (schema["definitions"] | {"Study": schema}).items() if "properties" in one
    }


def test_every_field_has_a_description():
    # A rule names the settings once more, by their titles.
    fields = {
        f"{model}.{name}": field
        for model, definition in models().items()
        for name, field in definition["properties"].items()
        if model != "When"
    }
    assert len(fields) > 500
    assert [name for name, field in fields.items() if not field.get("description")] == []


def test_every_model_has_a_part():
    assert models().keys() - {part.model for chapter in CHAPTERS for part in chapter.parts} == set()


def test_the_files_are_up_to_date():
    outdated = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert outdated == [], "Run `make reference`."


def test_a_field_is_listed_with_its_type_limits_default_and_values():
    page = PAGE.read_text(encoding="utf-8")
    assert "| `alpha` | a number above 0 and below 1 | `0.0125` | *Significance level.* " in page
    assert "| `pages` | a list of 1 or more [pages](#every-page) | **needed** | " in page
    assert "<br>`fixed`: As listed |" in page


def test_every_link_leads_somewhere():
    page = PAGE.read_text(encoding="utf-8")
    anchors = [anchor(heading) for heading in re.findall(r"^#+ (.*)", page, re.M)]
    assert len(set(anchors)) == len(anchors)
    links = set(re.findall(r"\]\((.*?)\)", page))
    assert [link for link in links if link not in anchors and not (PAGE.parent / link).is_file()] == []
