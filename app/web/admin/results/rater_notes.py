"""A rater's note that is sent without a rating, on a plan or on a text."""

from collections.abc import Callable

from flask import flash

from app.domain.base import Refused
from app.web.admin.forms import AdminForm, TextField


class NoteForm(AdminForm):
    """`do` is the button that was pressed, if it is not one that rates."""

    note = TextField("Note", required=False)
    do = TextField()

    def keep_note(self, change_note: Callable[[str], bool]) -> None:
        """Saves the note with the earlier rating, or says why not."""
        try:
            is_saved = change_note(self.note.data)
        except Refused as refusal:
            self.refuse(refusal)
            return
        if self.do.data not in ("stay", "note"):
            return
        if is_saved:
            flash("The note is saved.")
        elif self.note.data:
            flash("The note will be saved with your rating, once you give one.", "calm")
