"""Someone who makes random edits in the builder, with only the links, controls and buttons that it offers."""

import itertools
import re
from dataclasses import dataclass, field

from tests.support.builder_pages import (
    adds_something,
    below_design,
    controls,
    is_for_pasting,
    links,
    marked_fields,
    saving_button,
)
from tests.support.pages import follow, page_numbers

OF_FIELDS = ("text", "number", "tick", "choice", "two fields", "change of mind", "rename")
OF_ROWS = ("add row", "move row", "remove row")
OF_PAGES = ("add page", "move page", "duplicate page", "remove page")
KINDS = (*OF_FIELDS, *OF_ROWS, *OF_PAGES)
# The fields that hold a name by which other parts of a study can refer to something.
NAME = re.compile(
    r"f\.(id|(items|scales|rubrics)\.\d+\.id|rubrics\.\d+\.codes\.\d+\.value|items\.\d+\.codes\.[\w-]+"
    r"|factors\.\d+\.(name|(levels|texts)\.\d+\.key))"
)
# Factors reach furthest into the rest of a study, so their form is opened more often than the others.
_OFTEN = ("factors", "factors", "factors", "questionnaire", "page", "task")
_SAVED_OR_REFUSED = (200, 422)


@dataclass
class Edit:
    """What someone did, and what they were told."""

    kind: str
    # The form's address below `design/`.
    form: str = ""
    # For each field that they changed, what it held before and what it holds now.
    typed: dict = field(default_factory=dict)
    # The button for a row or a page.
    button: str = ""
    # What the form held when it was opened.
    opened: dict = field(default_factory=dict, repr=False)
    # What the page said, before and after.
    said: str = ""
    is_refused: bool = False


class Editor:
    """With `within`, they keep to the forms whose addresses below `design/` begin with that."""

    def __init__(self, admin, rng, within=""):
        self.admin, self.rng, self.within = admin, rng, within
        self._numbers = itertools.count(100)

    def edit(self, kind):
        """Makes an edit of this kind and saves it. Gives None if it came upon no place for one."""
        edit = Edit(kind)
        self.admin.visit("design")
        is_made = self._edit_pages(edit) if kind in OF_PAGES else self._edit_some_form(edit)
        if not is_made:
            return None
        edit.said += f" {self.admin.message}"
        edit.is_refused = self.admin.status == 422
        return edit

    def _edit_some_form(self, edit):
        from_overview = links(self.admin)
        for _ in range(8):
            edit.form, edit.opened = self._wander(from_overview), self.admin.fields
            change = self._change_rows if edit.kind in OF_ROWS else self._change_fields
            if edit.form and change(edit):
                return self._save(edit)
        return False

    def _wander(self, from_overview):
        """Follows links until it stops at a form, and gives its address."""
        seen = set(from_overview)
        offered = [one for one in from_overview if below_design(one).startswith(self.within)]
        while True:
            offered = [one for one in offered if not adds_something(one) and not one.endswith("/remove")]
            if not offered or (offered[0] not in from_overview and self._stays()):
                break
            address = self._any_link(offered)
            offered = [one for one in links(self.admin.visit(address)) if one not in seen and not self.within]
            seen.update(offered)
        if not saving_button(self.admin) or is_for_pasting(self.admin):
            return ""
        return below_design(address)

    def _stays(self):
        return saving_button(self.admin) and self.rng.random() < 0.6

    def _any_link(self, addresses):
        """First its sort, so that forty tasks do not crowd out the other forms."""
        by_sort = {}
        for address in addresses:
            by_sort.setdefault(re.split(r"[/?]", below_design(address))[0], []).append(address)
        sort = self.rng.choice([*by_sort, *(one for one in _OFTEN if one in by_sort)])
        return self.rng.choice(by_sort[sort])

    def _change_fields(self, edit):
        offered = controls(self.admin)
        fitting = [name for name, control in offered.items() if _fits(edit.kind, name, control)]
        wanted = 2 if edit.kind == "two fields" else 1
        if len(fitting) < wanted:
            return False
        for _ in range(wanted):
            name = self._any_of(fitting)
            fitting.remove(name)
            self._type(edit, name, offered[name])
        if offered[name].redraws:
            self._press("refresh", edit)
        if edit.kind == "change of mind":
            edit.typed[name] = edit.typed[name][::-1]
            self._press("refresh", edit)
        return True

    def _any_of(self, names):
        """First its sort, so that a world's cells do not crowd out a task's other fields."""
        by_sort = {}
        for name in names:
            by_sort.setdefault(re.sub(r"\d+|(?<=world)\..*", "", name), []).append(name)
        return self.rng.choice(self.rng.choice(list(by_sort.values())))

    def _type(self, edit, name, control):
        old = self.admin.fields.getlist(name)
        if control.kind == "tick":
            value = self.rng.choice(control.options)
            new = [one for one in control.options if (one in old) != (one == value)]
        elif control.kind == "choice":
            new = [self.rng.choice([one for one in control.options if [one] != old] or old)]
        elif edit.kind == "rename":
            new = [self._new_word()]
        elif control.kind == "number":
            number = float(old[0])
            new = [f"{number + 1:.0f}" if number.is_integer() else str(number / 2)]
        elif old[0]:
            new = [self.rng.choice([f"{old[0]} {self._new_word()}"] * 3 + [self._new_word(), ""])]
        else:
            new = [self.rng.choice([self._new_word(), str(self.rng.randint(1, 3))])]
        edit.typed[name] = (old, new)

    def _new_word(self):
        return f"zq{next(self._numbers)}"

    def _change_rows(self, edit):
        verbs = {"add row": ("add:",), "move row": ("up:", "down:"), "remove row": ("remove:",)}[edit.kind]
        buttons = [button for button in self.admin.buttons if button.startswith(verbs)]
        if not buttons:
            return False
        edit.button, there = self._any_of(buttons), set(controls(self.admin))
        self.admin.press(edit.button)
        if edit.kind == "add row":
            self._fill_in(edit, there, edit.button.partition(":")[2] + ".")
        return True

    def _fill_in(self, edit, there=(), below=""):
        """Fills in the first empty control that is new, and whatever must be chosen."""
        for _ in range(4):
            sent = self.admin.fields
            new = {
                name: control
                for name, control in controls(self.admin).items()
                if name.startswith(below) and name not in there and not sent.get(name) and ":" not in name
            }
            needed = [name for name in new if f'id="{name}"' in self._needed_choices()]
            names = needed if edit.typed else [*list(new)[:1], *needed]
            if not names:
                return
            for name in names:
                self._give(edit, name, new[name])
            self._press("refresh", edit)

    def _needed_choices(self):
        return " ".join(re.findall(r'<select ([^>]*)>\s*<option value="">Choose', self.admin.page))

    def _give(self, edit, name, control):
        if control.kind != "text":
            self._type(edit, name, control)
        elif re.search(r"\.(options|labels|rows)$", name):
            edit.typed[name] = ([""], [f"{self._new_word()}\n{self._new_word()}"])
        else:
            edit.typed[name] = ([""], [self._new_word()])

    def _save(self, edit):
        """After a refusal, it fills in the marked fields that are empty, and tries again."""
        button = saving_button(self.admin)
        for _ in range(3):
            self._press(button, edit)
            if self.admin.status != 422 or edit.kind in ("change of mind", "rename"):
                break
            offered, sent = controls(self.admin), self.admin.fields
            empty = [name for name in marked_fields(self.admin) if name in offered and not sent.get(name)]
            empty = [name for name in empty if name not in edit.typed]
            if not empty:
                break
            for name in empty:
                self._give(edit, name, offered[name])
        return True

    def _press(self, button, edit):
        offered = controls(self.admin)
        typed = {name: new for name, (_, new) in edit.typed.items() if name in offered}
        self.admin.press(button, typed, expect=_SAVED_OR_REFUSED)

    def _edit_pages(self, edit):
        admin, number = self.admin, self.rng.choice(page_numbers(self.admin))
        if edit.kind == "add page":
            admin.visit(self.rng.choice([one for one in links(admin) if "/new-page/" in one]))
            if self.rng.random() < 0.7:
                return self._add(edit, [one for one in links(admin) if one.startswith(f"{admin.address}/")])
            verbs = "add:"
        elif edit.kind == "remove page":
            edit.said = follow(admin, "remove", number).reads
            verbs = ("remove:", "dissolve:")
        elif edit.kind == "move page" and f'data-move="{number}"' in admin.page and self.rng.random() < 0.5:
            follow(admin, "move", number)
            verbs = "move:"
        else:
            verbs = ("up:", "down:") if edit.kind == "move page" else "duplicate:"
        buttons = [button for button in admin.buttons if button.startswith(verbs)]
        if buttons:
            edit.button = self.rng.choice(buttons)
            admin.press(edit.button, expect=_SAVED_OR_REFUSED)
        return bool(buttons)

    def _add(self, edit, addresses):
        address = self.rng.choice(addresses)
        edit.form = below_design(self.admin.visit(address).address)
        self._fill_in(edit)
        return self._save(edit)


def _fits(kind, name, control):
    if kind == "rename" or NAME.fullmatch(name):
        return kind == "rename" and control.kind in ("text", "number") and bool(NAME.fullmatch(name))
    if kind == "change of mind":
        # A control with a colon in its name holds no value. Picking from it fills in other fields.
        return control.redraws and ":" not in name
    if kind == "two fields":
        return not control.redraws and not re.search("key$|pasted", name)
    return control.kind == kind
