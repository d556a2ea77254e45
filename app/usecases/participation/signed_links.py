"""Verifies the token that Prolific adds to a signed link."""

from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from app.domain.participation.recruiting import Arrival, BadLink

if TYPE_CHECKING:
    import jwt

PARAMETER = "prolific_token"
CLOCK_SKEW_SECONDS = 30


def verify(keys_url: str, token: str, arrival: Arrival, address: str) -> None:
    """`address` is the study's own, without the query."""
    import jwt  # With its cryptography it takes 9 MiB, and most studies never need it.

    refusal = BadLink(
        "This link is not signed by Prolific, or has expired. Please open the study from Prolific again."
    )
    try:
        key = _keys(keys_url).get_signing_key_from_jwt(token)
        options: jwt.types.Options = {"require": ["exp", "aud", "prolific"], "verify_aud": False}
        claims = jwt.decode(token, key, algorithms=["RS256"], options=options, leeway=CLOCK_SKEW_SECONDS)
    except jwt.PyJWKClientConnectionError:
        raise BadLink(
            "Your link could not be checked with Prolific just now. Please reload this page."
        ) from None
    except (jwt.PyJWTError, ValueError):
        raise refusal from None
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    signed = claims["prolific"] if isinstance(claims["prolific"], dict) else {}
    if not any(_names(str(each), address) for each in audiences) or arrival != (
        signed.get("PROLIFIC_PID"),
        signed.get("SESSION_ID"),
    ):
        raise refusal


def _names(audience: str, address: str) -> bool:
    """Prolific's documentation calls the audience a domain; it may also be the study's whole link."""
    named, own = urlsplit(audience if "://" in audience else f"//{audience}"), urlsplit(address)
    return named.hostname == own.hostname and named.path.rstrip("/") in ("", own.path)


@cache
def _keys(url: str) -> "jwt.PyJWKClient":
    import jwt

    return jwt.PyJWKClient(url, lifespan=3600, timeout=5)
