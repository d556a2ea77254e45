"""Finds the phrases that are marked in the source, and brings the catalogues up to date: `make phrases`."""

import ast
import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from app.domain.languages.catalogues import FOLDER, SHIPPED, Wording
from app.domain.languages.codes import language_name
from simulated_apis.gateway import BUILT_IN

ROOT = Path(__file__).parents[2]
# Each marking function, with the number of wordings that it takes.
MARKERS = {"_": 1, "ngettext": 2}
_HAS_A_MARK = re.compile(r"\b(_|ngettext)\(")
# What Babel adds to a file's head for a team of translators, and would change at every run.
_UNUSED_HEADERS = re.compile(
    r'^"(Project-Id|Report-Msgid|POT-Creation|PO-Revision|Last-Translator|Language-Team|Generated-By).*\n',
    re.M,
)


def _in_python(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS:
            given = node.args[: MARKERS[node.func.id]]
            yield node.lineno, [part.value if isinstance(part, ast.Constant) else None for part in given]


def _in_template(file):
    for node in Environment().parse(file.read_text("utf-8")).find_all(nodes.Call):
        if isinstance(node.node, nodes.Name) and node.node.name in MARKERS:
            given = node.args[: MARKERS[node.node.name]]
            yield node.lineno, [part.value if isinstance(part, nodes.Const) else None for part in given]


def _in_script(file):
    for line, wording, _comments, _context in extract_from_file("javascript", file, {"_": None}):
        yield line, [wording]


def _marks():
    """The place, the wording and any plural of every mark. Templates come first, as they say the most."""
    sources = [
        ("templates/**/*.html", _in_template),
        ("static/*.js", _in_script),
        ("app/**/*.py", _in_python),
        ("simulated_apis/**/*.py", _in_python),
    ]
    for pattern, find in sources:
        for file in sorted(ROOT.glob(pattern)):
            if not _HAS_A_MARK.search(file.read_text("utf-8")):
                continue
            place = file.relative_to(ROOT).as_posix()
            for line, (english, *plural) in sorted(find(file), key=lambda mark: mark[0]):
                if english is None or None in plural:
                    raise ValueError(f"{place}, line {line}: only a literal text can be marked")
                yield place, english, plural[0] if plural else None
    # An action's title, purpose, labels and options come from its declaration.
    for service in BUILT_IN:
        for action in service.actions.values():
            for english in action.phrases:
                yield f"simulated_apis/{service.name}", english, None


def marked():
    """Every marked phrase, by its English."""
    found = {}
    for place, english, plural in _marks():
        known = found.get(english, Wording(english, plural, ()))
        if known.plural != plural:
            raise ValueError(f"{place}: “{english}” has another plural in {known.places[0]}")
        found[english] = known._replace(places=tuple(sorted({*known.places, place})))
    return found


def write_catalogue(name, phrases, language=None, translations=None):
    about = "# Planlab's phrases for participants. `make phrases` writes this file."
    if language:
        name_of_language = language_name(language)
        about = f"# Planlab's phrases in {name_of_language}: model-translated, and not checked by a speaker."
    catalogue = Catalog(language, header_comment=about, fuzzy=False)
    for english, plural, places in phrases.values():
        message = catalogue.add(
            (english, plural) if plural else english,
            (translations or {}).get(english),
            [] if language else [(place, None) for place in places],
        )
        # Babel guesses at formats of gettext's, which these phrases do not use.
        message.flags.clear()
    path = Path(str(FOLDER / name))
    with path.open("wb") as file:
        write_po(file, catalogue, width=0)
    path.write_text(_UNUSED_HEADERS.sub("", path.read_text("utf-8")).rstrip() + "\n", "utf-8", newline="\n")


def present_translations(language):
    with (FOLDER / f"{language}.po").open("rb") as file:
        return {
            message.id[0] if message.pluralizable else message.id: message.string
            for message in read_po(file)
            if message.id and message.string and all(message.string)
        }


def main():
    phrases = marked()
    write_catalogue("phrases.pot", phrases)
    for language in SHIPPED:
        translations = present_translations(language)
        write_catalogue(f"{language}.po", phrases, language, translations)
        print(f"{language}.po: {len(phrases.keys() - translations)} of {len(phrases)} phrases to translate")


if __name__ == "__main__":
    main()
