"""Reads the builder's pages as a visitor does: where their links lead, and which controls they have."""

import html
import re
from typing import NamedTuple

# The buttons that save a form to the draft. Pictures and Language have their own.
SAVING = ("save", "look", "language")
_CONTROL = re.compile(r"<select\b([^>]*)>(.*?)</select>|<(?:input|textarea)\b([^>]*)>", re.DOTALL)
_ATTRIBUTE = re.compile(r'([\w-]+)(?:="([^"]*)")?')


class Control(NamedTuple):
    # `text`, `number`, `tick` or `choice`.
    kind: str
    options: list
    redraws: bool


def links(admin):
    """The pages of the builder to which this one leads. Downloads are not among them."""
    found = map(html.unescape, re.findall(r'<a [^>]*href="(/admin/studies/[^/"]+/design/[^"]+)', admin.page))
    # Of all queries, only those under Language lead to other forms.
    addresses = (re.split("#" if "/language" in address else "[?#]", address)[0] for address in found)
    return [one for one in dict.fromkeys(addresses) if not re.search(r"\.(csv|zip|yaml|json|xlsx)$", one)]


def below_design(address):
    return address.partition("/design/")[2]


def adds_something(address):
    return bool(re.search(r"(^|/)new(-|/|$)|^task-file", below_design(address)))


def saving_button(admin):
    buttons = admin.buttons
    return next((button for button in SAVING if button in buttons), None)


def every_form(admin, slug, is_skipped=lambda address: False):
    """Opens each form that edits something and that links lead to from the overview. Gives its address."""
    waiting = links(admin.visit(f"/admin/studies/{slug}/design"))
    known = set(waiting)
    while waiting:
        address = waiting.pop(0)
        if adds_something(address) or address.endswith("/remove") or is_skipped(below_design(address)):
            continue
        waiting += [one for one in links(admin.visit(address)) if one not in known]
        known.update(waiting)
        if saving_button(admin):
            yield below_design(address)


def controls(admin):
    """By their names, the controls that someone can use in the form that saves."""
    button = saving_button(admin)
    forms = admin.page.partition("<main")[2].split("</form>")
    form = next(one for one in forms if re.search(rf'<button [^>]*(value|data-action)="{button}"', one))
    sent, found = admin.fields, {}
    for of_select, options, of_input in _CONTROL.findall(form.rpartition("<form")[2]):
        attributes = {name: html.unescape(text) for name, text in _ATTRIBUTE.findall(of_select or of_input)}
        name, shape = attributes["name"], attributes.get("type")
        if shape in ("hidden", "file") or "disabled" in attributes:
            continue
        if of_select or shape == "radio":
            kind = "choice"
        elif shape == "checkbox":
            kind = "tick"
        else:
            kind = "number" if re.fullmatch(r"-?\d+(\.\d+)?", sent.get(name, "")) else "text"
        control = found.setdefault(name, Control(kind, [], "data-refreshes" in attributes))
        control.options.extend(map(html.unescape, re.findall(r'<option value="([^"]*)"', options)))
        if shape in ("radio", "checkbox"):
            control.options.append(attributes["value"])
    return found


def is_for_pasting(admin):
    """Whether the form takes a whole file or its pasted text, which names all that it holds."""
    return "text" in admin.fields and 'name="file"' in admin.page


def marked_fields(admin):
    return [html.unescape(name) for name in re.findall(r'id="([^"]+)-error"', admin.page)]
