"""The page that asks before a step that cannot be taken back."""

from flask import render_template, request

_ANSWER = "confirmed"


def is_confirmed() -> bool:
    return _ANSWER in request.form


def ask_first(question: str, consequences: list[str], yes: str, back: str) -> str:
    """A page whose button sends this request again, confirmed. `back` is the address for declining."""
    return render_template(
        "admin/confirm.html",
        question=question,
        consequences=consequences,
        yes=yes,
        back=back,
        answer=_ANSWER,
        fields=[(name, value) for name, value in request.form.items(multi=True) if name != "csrf_token"],
    )
