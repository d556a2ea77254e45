"""Arranges a study's pages on the builder's overview, through the links and buttons that it has."""

import re


def page_numbers(admin):
    return re.findall(r'data-page="([\d.]+)"', admin.page)


def follow(admin, attribute, value):
    """Follows the link that has this data attribute."""
    link = re.search(rf'<a [^>]*data-{attribute}="{re.escape(value)}"[^>]*>', admin.page)
    assert link, f"The page has no link with {attribute} {value}."
    return admin.visit(re.search(r'href="([^"#]+)', link[0])[1].replace("&amp;", "&"))


def remove_page(admin, number, expect=200):
    return follow(admin.visit("design"), "remove", number).press(f"remove:{number}", expect=expect)


def keep_only_pages(admin, *numbers):
    for number in reversed(page_numbers(admin.visit("design"))):
        if number not in numbers:
            remove_page(admin, number)
    return admin


def move_page(admin, number, to, expect=200):
    return follow(admin.visit("design"), "move", number).press(f"move:{number}:{to}", expect=expect)


def add_page(admin, number, kind):
    """Opens the form of a new page at this place."""
    return follow(follow(admin.visit("design"), "add", number), "kind", kind)
