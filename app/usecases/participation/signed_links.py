"""Verifies the token that Prolific adds to a signed link."""

from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from app.domain.participation.recruiting import Arrival, BadLink, Recruiting
from app.domain.phrases import _

if TYPE_CHECKING:
    import jwt

PARAMETER = "prolific_token"
CLOCK_SKEW_SECONDS = 30
_NOT_SIGNED = _(
    "This link is not signed by Prolific, or has expired. Please open the study from Prolific again."
)


def verify(keys_url: str, token: str, arrival: Arrival, address: str, recruiting: Recruiting) -> None:
    """Refuses a token unless Prolific made it for this person and this study.

    `address` is the study's, without the query.
    """
    claims = _verified_claims(keys_url, token)
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    if not any(_is_this_study(str(audience), address) for audience in audiences):
        raise BadLink(_NOT_SIGNED)
    signed = claims["prolific"] if isinstance(claims["prolific"], dict) else {}
    if (signed.get("PROLIFIC_PID"), signed.get("SESSION_ID")) != (arrival.person, arrival.submission):
        raise BadLink(_NOT_SIGNED)
    if not _is_from_this_study(signed, arrival, recruiting):
        raise BadLink(
            _(
                "This link belongs to another study at Prolific. Please open this study from Prolific again. "
                "If that does not help, tell the researcher that its workspace or study id is not accepted."
            )
        )


def _is_from_this_study(signed: dict[str, Any], arrival: Arrival, recruiting: Recruiting) -> bool:
    """Whether the signed workspace and study are the expected ones.

    Anyone with an account at Prolific can have it sign a link to this address.
    """
    study_id = signed.get("STUDY_ID")
    if study_id and study_id != arrival.recruiter_study:
        return False
    if recruiting.study_ids and study_id not in recruiting.study_ids:
        return False
    return not recruiting.workspace_id or signed.get("workspace_id") == recruiting.workspace_id


def _verified_claims(keys_url: str, token: str) -> dict[str, Any]:
    import jwt  # With its cryptography it takes 9 MiB, and most studies never need it.

    options: jwt.types.Options = {"require": ["exp", "aud", "prolific"], "verify_aud": False}
    try:
        key = _keys(keys_url).get_signing_key_from_jwt(token)
        return jwt.decode(token, key, algorithms=["RS256"], options=options, leeway=CLOCK_SKEW_SECONDS)
    except jwt.PyJWKClientConnectionError:
        raise BadLink(
            _("Your link could not be checked with Prolific just now. Please reload this page.")
        ) from None
    except (jwt.PyJWTError, ValueError):
        raise BadLink(_NOT_SIGNED) from None


def _is_this_study(audience: str, address: str) -> bool:
    """Whether an audience is the study's domain, as Prolific's documentation has it, or its whole link."""
    named = urlsplit(audience if "://" in audience else f"//{audience}")
    study = urlsplit(address)
    return named.hostname == study.hostname and named.path.rstrip("/") in ("", study.path)


@cache
def _keys(url: str) -> "jwt.PyJWKClient":
    import jwt

    return jwt.PyJWKClient(url, lifespan=3600, timeout=5)
