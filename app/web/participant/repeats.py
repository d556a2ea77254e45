"""Leaves out of a result what only repeats its card. Whatever differs from the card stays.

The log, the assistant and the export keep the whole result.
"""

from collections.abc import Mapping

from app.domain.languages.translator import translator_for
from app.domain.phrases import Phrase, _
from app.domain.trial.attempts import Outcome
from app.domain.trial.said import Said
from app.domain.trial.service_phrases import WORDINGS
from app.web.http.language import translator
from simulated_apis.phrases import PLACEHOLDER
from simulated_apis.service import Action


def _wordings(codes: str) -> list[str]:
    return [WORDINGS[code] for code in codes.split()]


_CONFIRMING = _wordings(
    "logged_in bought sold card_paid loan_approved loan_repaid payment_day_set guest_invited flight_booked"
    " parcel_redirected table_reserved itinerary_chosen hotels_booked"
)
_LISTING = _wordings(
    "bills_listed loans_listed flights_listed shops_listed restaurants_listed tables_listed"
    " itineraries_listed"
)
# What a built-in service's sentence comes to without the values that the service was called with.
_SHORTER = {
    **dict.fromkeys(_CONFIRMING, _("Done.").wording),
    **dict.fromkeys(_LISTING, _("Found: {total}.", total=0).wording),
    WORDINGS["account_holds"]: _("The account holds:").wording,
    WORDINGS["card_owes"]: _("The card owes {debt}.", debt=0).wording,
    WORDINGS["parcel_tracked"]: _("The parcel is {status}.", status="").wording,
    WORDINGS["customs_paid"]: _("Paid. The parcel is released.").wording,
}
# The details that restate what was asked for. Under any other label an equal value is news, such as a debt
# that is just as large as the payment.
_RESTATING = _wordings(
    "paid received borrowed restaurant when event starts lasts route shop visit claimed arrives goes_to"
    " collection"
)


def without_repeats(outcome: Outcome, action: Action, shown: Mapping[str, str]) -> Outcome:
    """`shown` has the card's values by name, in English. A refusal stays whole, and so does a list."""
    if outcome.status != "ok":
        return outcome
    labelled = {(action.labels[name], value) for name, value in shown.items()}
    if outcome.look:
        return _email(outcome, labelled) if outcome.look == "email" and outcome.details else outcome
    said, message = outcome.said, outcome.message
    if isinstance(message, Phrase) and message.wording == WORDINGS["parcel_tracked"]:
        labelled.add((WORDINGS["status"], str(message.values["status"])))
    sentence = f" {action.sentence(shown)} "

    def is_given(value: object) -> bool:
        return value in shown.values() or f" {value} " in sentence

    details = {
        key: said
        for (key, said), (label, value) in zip(
            outcome.said_details.items(), outcome.details.items(), strict=True
        )
        if (label, value) not in labelled and not (label in _RESTATING and is_given(value))
    }
    if isinstance(message, Phrase) and message.wording in _SHORTER and not _is_reworded(message.wording):
        shorter = _SHORTER[message.wording]
        kept = PLACEHOLDER.findall(shorter)
        if all(is_given(value) for name, value in message.values.items() if name not in kept):
            said = _with_wording(said, shorter)
    return outcome.but(said=said, said_details=details)


def _email(outcome: Outcome, labelled: set[tuple[str, str]]) -> Outcome:
    """Without the headers that the card gives. If it gives the text too, the rest is a plain receipt."""
    details = dict(zip(outcome.said_details, outcome.details.items(), strict=True))
    subject, text = next(iter(details)), next(reversed(details))
    given = {value for _label, value in labelled}
    if details[text][1] in given:
        added = {key: said for key, said in outcome.said_details.items() if details[key][1] not in given}
        return outcome.but(said_details=added, look=None)
    kept = {key for key in details if details[key] not in labelled} | {subject, text}
    return outcome.but(said_details={key: said for key, said in outcome.said_details.items() if key in kept})


def _is_reworded(wording: str) -> bool:
    """Whether the study has words of its own for this phrase, which it then means people to read."""
    speaker = translator()
    return speaker.words_for(wording) != translator_for(speaker.language).words_for(wording)


def _with_wording(said: Said, wording: str) -> Said:
    assert isinstance(said, dict)
    return {"phrase": wording, "values": said.get("values", {})}
