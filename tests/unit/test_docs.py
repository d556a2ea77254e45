"""The README and the manual: their links resolve, and they leave out no page, preset, picture or command."""

import re

import click
import pytest

from app.cli import main
from app.usecases.authoring.gallery import presets
from tests.pictures.__main__ import PICTURES
from tests.support.studies import ROOT

README = ROOT / "README.md"
PAGES = {
    file: re.sub(r"```.*?```", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file in (README, *sorted((ROOT / "docs").glob("*.md")))
}


def anchors(page):
    """As GitHub makes them from headings, where a repeated one gets a number."""
    found = set()
    for heading in re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        found.add(next(one for one in (name, *(f"{name}-{n}" for n in range(1, 99))) if one not in found))
    return found


def links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    text = re.sub(r"`[^`\n]*`", "", PAGES[page])
    for target in re.findall(r'(?:\]\(|src=")(?!https?:|mailto:)([^)"]+)', text):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def commands(group, prefix="planlab"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        elif not command.hidden:
            yield f"{prefix} {name}"


def test_every_link_and_anchor_resolves():
    known = {page: anchors(page) for page in PAGES}
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in known.get(file, ()))
    ]
    assert not broken


def test_the_readme_leads_to_every_page():
    assert not set(PAGES) - {README} - {file for file, _ in links(README)}


@pytest.mark.parametrize("name", presets())
def test_the_readme_shows_the_preset_with_its_picture_and_question(name):
    card = presets()[name].card
    picture = f'<img src="static/presets/{name}.png" width="200" alt="{card.picture}">'
    assert f"{picture} | {card.question}<br>[`{name}`]" in PAGES[README]


def test_every_picture_of_the_manual_is_shown_and_can_be_taken_again():
    folder = ROOT / "docs" / "images"
    shown = {file for page in PAGES for file, _ in links(page) if file.parent == folder}
    assert shown == set(folder.iterdir()) == {ROOT / path for path in PICTURES if path.startswith("docs/")}


def test_every_command_is_listed():
    listed = PAGES[ROOT / "docs" / "running.md"]
    assert not [command for command in commands(main) if not re.search(rf"`{command}[ `]", listed)]
