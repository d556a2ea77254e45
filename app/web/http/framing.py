"""Which pages may be shown in a frame: none, unless a view allows it for this site's own pages."""

from flask import g


def allow_from_this_site() -> None:
    g.may_be_framed = True


def ancestors() -> str:
    """The value of `frame-ancestors` for this request's response."""
    return "'self'" if g.get("may_be_framed") else "'none'"
