"""The sentences of the audit log.

The log stores only the sentence, and some rules read it back. So a sentence's opening words, up to its first
field, must stay as they are, and must tell it from the others.
"""

from enum import StrEnum


class Sentence(StrEnum):
    """A template for `str.format`."""

    @property
    def opening_words(self) -> str:
        return self.value.partition("{")[0]

    def matches(self, entry: str) -> bool:
        """Whether an entry of the log was written from this template."""
        return entry.startswith(self.opening_words)


class StudySentence(Sentence):
    """All that can be done to a study, but for editing its draft, which each editor words for itself."""

    CREATED = "Created the study"
    DEMO_RENEWED = "Renewed the demo from the preset"
    DELETED = "Deleted the study, with the data of {people}"
    HISTORY_CLEARED = "Cleared the history of the draft"
    FILE_DELETED = "Deleted for good the media file {name}"

    OPENED = "Opened version {number}"
    AMENDED = "Amended the analysis, as version {number}"
    PAUSED = "Paused the study"
    PAUSED_AT_CAP = "Paused the study at its cap on tokens"
    PAUSED_BY_ENDPOINT = "Paused the study, since its model cannot be used. {cause}"
    RESUMED = "Resumed the study"
    CLOSED = "Closed the study"

    REHEARSAL_STARTED = "Started a rehearsal with {bots}"
    EVALUATION_STARTED = "Started an evaluation without participants"
    RECORDING_STARTED = "Started recording replies to pin"

    INCLUDED = "Included {pseudonym}"
    EXCLUDED = "Excluded {pseudonym}"
    LEFT_TO_RULES = "Left {pseudonym} to the exclusion rules"
    ERASED = "Erased {pseudonym}"
    RECONCILED = "Joined the recruiter's export to {people}"

    BONUS_FILE_MADE = "Made bonus file {number}, of {total} for {people}"
    BONUS_FILE_CANCELLED = "Cancelled bonus file {number}"
    LEFT_OUT_OF_BONUSES = "Withheld the bonus of {pseudonym}"
    PAID_ANYWAY = "Chose to pay, despite any rejection, the bonus of {pseudonym}"
    BACK_IN_BONUSES = "Took back the choice about the bonus of {pseudonym}"

    RATING_CHANGED = "Changed their rating of plan {digest} from {old} to {new}"
    RATING_SETTLED = "Settled plan {digest} at {quality}"
    TEXT_RATING_CHANGED = "Changed their rating of text {key} by rubric {rubric} from {old} to {new}"
    TEXT_SETTLED = "Settled text {key} by rubric {rubric} at {value}"


class AccountSentence(Sentence):
    ADDED = "Added {name} as {role}"
    REMOVED = "Removed {name}"
    PASSWORD_CHANGED = "Changed the password of {name}"


def is_edit(entry: str) -> bool:
    """Whether an entry in a study's log tells of someone editing its draft."""
    return not any(sentence.matches(entry) for sentence in StudySentence)
