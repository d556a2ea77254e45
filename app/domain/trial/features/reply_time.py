"""A least time before each of the assistant's replies, so that its speed does not differ between cells.

A trial's rules never wait. The request for the assistant's turn does, in `assistant_turn.py`.
"""

from pydantic import Field

from app.domain.trial.feature import Feature
from app.domain.trial.features.uncertainty import UncertaintyStage
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.state import Trial

MAX_LEAST_REPLY_SECONDS = 60


class ReplyTimeSettings(SettingsGroup):
    least_reply_seconds: float = Field(
        0,
        ge=0,
        le=MAX_LEAST_REPLY_SECONDS,
        title="Shortest time for a reply, in seconds",
        description="A quicker reply is held back, so that the assistant's speed does not differ between"
        " conditions",
    )


class ReplyTime(Feature):
    settings = ReplyTimeSettings
    is_intervention = True

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(ReplyTimeSettings).least_reply_seconds > 0


def least_seconds(settings: TrialSettings, trial: Trial) -> float:
    """How long the awaited turn must take. A further sample is no reply, since nobody sees it."""
    if trial.stage is UncertaintyStage.SAMPLING:
        return 0
    return settings.of(ReplyTimeSettings).least_reply_seconds
