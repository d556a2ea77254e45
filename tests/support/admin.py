"""Someone who uses the admin pages through their HTML forms, as a browser without scripts does."""

import io
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from app.usecases.operations.accounts import add_user
from tests.support.person import hidden, words
from tests.support.server import PASSWORD


def log_in(client, name="admin", password=PASSWORD, address="/admin/login"):
    token = hidden(client.get("/admin/login").text, "csrf_token")
    return client.post(address, data={"name": name, "password": password, "csrf_token": token})


class _Fields(HTMLParser):
    """What the forms in a page's main part would send."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.open = MultiDict(), None
        self.feed(page.partition("<main")[2])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag in ("textarea", "select"):
            self.open = (tag, given["name"])
            self.sent[given["name"]] = ""
        elif tag == "option" and "selected" in given:
            self.sent[self.open[1]] = given["value"]
        elif tag == "input" and (
            given.get("type") not in ("checkbox", "radio", "file") or "checked" in given
        ):
            self.sent.add(given["name"], given.get("value", "").replace("\n", ""))

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.sent[self.open[1]] = data.removeprefix("\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self.open = None


class Admin:
    def __init__(self, app, name="admin", role=None):
        if role:
            add_user(app.extensions["installation"], "admin", name, role, PASSWORD)
        self.client = app.test_client()
        assert log_in(self.client, name).status_code == 303
        self.visit("/admin")

    @property
    def reads(self):
        return words(self.page)

    @property
    def fields(self):
        return _Fields(self.page).sent

    def visit(self, address, expect=200):
        """An address with no leading slash is below the study `test`."""
        return self._show(self.client.get(_whole(address), follow_redirects=True), expect)

    def send(self, changes=(), expect=200, to=None, file=None, **more):
        data = self.fields
        for name, value in (dict(changes) | more).items():
            data.setlist(name, value if isinstance(value, list) else [value])
        data["csrf_token"] = hidden(self.page, "csrf_token")
        if file is not None:
            data["file"] = (io.BytesIO(file), "upload.txt")
        return self._show(
            self.client.post(_whole(to or self.address), data=data, follow_redirects=True), expect
        )

    def save(self, changes=(), expect=200):
        return self.send({f"f.{name}": value for name, value in dict(changes).items()}, expect, do="save")

    def error_at(self, name):
        return words(self.page.partition(f'id="{name}-error">')[2].partition("</p>")[0])

    def _show(self, response, expect):
        assert response.status_code == expect, words(response.text)[:600]
        self.page, self.address = response.text, response.request.full_path.rstrip("?")
        return self


def _whole(address):
    return address if address.startswith("/") else f"/admin/studies/test/{address}".rstrip("/")
