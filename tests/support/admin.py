"""Someone who uses the admin pages through their HTML forms, as a browser without scripts does."""

import io
import re
from dataclasses import dataclass, field
from functools import lru_cache
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from app.usecases.operations.accounts import add_user
from tests.support.person import hidden, words
from tests.support.server import PASSWORD


def log_in(client, name="admin", password=PASSWORD, address="/admin/login"):
    token = hidden(client.get("/admin/login").text, "csrf_token")
    return client.post(address, data={"name": name, "password": password, "csrf_token": token})


class Admin:
    """`press` and `save` use only what the page offers. `forge` posts anything, to test a guard.

    `page` is the HTML that they last got, and `reads` its text. `expect` is a status, or several.
    """

    def __init__(self, app, name="admin", role=None):
        if role:
            add_user(app.extensions["installation"], "admin", name, role, PASSWORD)
        self.client = app.test_client()
        assert log_in(self.client, name).status_code == 303
        self.visit("/admin")

    # What they see.

    @property
    def reads(self):
        return words(self.page)

    @property
    def fields(self):
        """What the page's forms would send, taken together, but for Undo and Redo."""
        fields = MultiDict()
        for form in _forms_in(self.page):
            if not form.buttons.keys() & {"undo", "redo"}:
                fields.update(form.sent)
        return fields

    @property
    def buttons(self):
        """The buttons that can be pressed, each by its `data-action` or else by the value that it sends."""
        return [button for form in _forms_in(self.page) for button in form.buttons]

    @property
    def message(self):
        """What the page says has just been done."""
        return words(" ".join(re.findall(r"<p [^>]*data-message[^>]*>(.*?)</p>", self.page, re.DOTALL)))

    @property
    def alert(self):
        """Why the page says that something was not done."""
        found = re.search(r'<(div|p) [^>]*role="alert"[^>]*>(.*?)</\1>', self.page, re.DOTALL)
        return words(found[2]) if found else ""

    def error_at(self, name):
        return words(self.page.partition(f'id="{name}-error">')[2].partition("</p>")[0])

    # What they do.

    def visit(self, address, expect=200):
        """An address with no leading slash is below the study `test`."""
        return self._show(self.client.get(_full_address(address), follow_redirects=True), expect)

    def press(self, button, typed=(), expect=200, file=None, **more):
        """Fills in fields of the form that has this button, and presses it."""
        form = next((form for form in _forms_in(self.page) if button in form.buttons), None)
        assert form, f"The page has {self.buttons}, and no {button!r}."
        typed = dict(typed) | more
        names = set(typed) if file is None else {*typed, "file"}
        assert names <= form.names, f"The form has no field {sorted(names - form.names)}."
        data = _filled(form.sent, typed | form.buttons[button], file)
        address = form.action or self.address
        if form.method == "post":
            response = self.client.post(address, data=data, follow_redirects=True)
        else:
            response = self.client.get(address.partition("?")[0], query_string=data, follow_redirects=True)
        return self._show(response, expect)

    def edit(self, button, typed=(), expect=200):
        """Like `press`, for a section of the builder. Its fields are named without their leading `f.`."""
        return self.press(button, {f"f.{name}": value for name, value in dict(typed).items()}, expect)

    def save(self, typed=(), expect=200):
        return self.edit("save", typed, expect)

    def undo(self):
        """Presses Undo, which every page of the builder has."""
        return self.press("undo")

    def forge(self, typed=(), expect=200, to=None, file=None, **more):
        """Posts the page's fields with these changes, whether or not the page could."""
        data = _filled(self.fields, dict(typed) | more, file)
        data["csrf_token"] = hidden(self.page, "csrf_token")
        response = self.client.post(_full_address(to or self.address), data=data, follow_redirects=True)
        return self._show(response, expect)

    def _show(self, response, expect):
        self.status = response.status_code
        assert self.status in (expect if isinstance(expect, tuple) else [expect]), words(response.text)[:600]
        self.page = response.text
        self.address = response.request.full_path.rstrip("?")
        return self


def _full_address(address):
    return address if address.startswith("/") else f"/admin/studies/test/{address}".rstrip("/")


def _filled(fields, typed, file):
    data = fields.copy()
    for name, value in typed.items():
        data.setlist(name, value if isinstance(value, list) else [value])
    if file is not None:
        data["file"] = (io.BytesIO(file), "upload.txt")
    return data


@dataclass
class _Form:
    method: str
    action: str
    # The names of all its fields, and what they would send as they stand.
    names: set = field(default_factory=set)
    sent: MultiDict = field(default_factory=MultiDict)
    # What each enabled button adds to that.
    buttons: dict = field(default_factory=dict)


@lru_cache(maxsize=2)
def _forms_in(page):
    """The forms in a page's main part."""
    reader = _FormReader()
    reader.feed(page.partition("<main")[2])
    return reader.forms


class _FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms = []
        self._form = self._select = self._textarea = None

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        if tag == "form":
            self._form = _Form(attributes.get("method", "get"), attributes.get("action", ""))
            self.forms.append(self._form)
        elif not self._form:
            return
        elif tag == "button":
            self._note_button(attributes)
        elif tag in ("input", "select", "textarea"):
            self._note_field(tag, attributes)
        elif tag == "option" and "selected" in attributes:
            self._form.sent[self._select] = attributes["value"]

    def handle_data(self, data):
        if self._textarea:
            self._form.sent[self._textarea] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag == "textarea":
            self._textarea = None
        elif tag == "form":
            self._form = None

    def _note_button(self, attributes):
        key = attributes.get("data-action") or attributes.get("value")
        if key and "disabled" not in attributes:
            self._form.buttons[key] = (
                {attributes["name"]: attributes["value"]} if "name" in attributes else {}
            )

    def _note_field(self, tag, attributes):
        name = attributes["name"]
        self._form.names.add(name)
        if tag == "select":
            self._select = name
            self._form.sent[name] = ""
        elif tag == "textarea":
            self._textarea = name
            self._form.sent[name] = ""
        elif attributes.get("type") not in ("checkbox", "radio", "file") or "checked" in attributes:
            value = attributes.get("value", "")
            # Of the inputs, only a hidden one keeps its line breaks.
            is_hidden = attributes.get("type") == "hidden"
            self._form.sent.add(name, value if is_hidden else value.replace("\n", ""))
