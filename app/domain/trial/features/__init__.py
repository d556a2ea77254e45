"""The designs of oversight."""

from functools import lru_cache

from app.domain.base import Same
from app.domain.trial.feature import Feature
from app.domain.trial.features.asking import Asking
from app.domain.trial.features.by_hand import ByHand
from app.domain.trial.features.chat import Chat
from app.domain.trial.features.checklist import Checklist
from app.domain.trial.features.decide_first import DecideFirst
from app.domain.trial.features.dry_run import DryRun
from app.domain.trial.features.gated_approval import GatedApproval
from app.domain.trial.features.grading import Grading
from app.domain.trial.features.one_click import OneClick
from app.domain.trial.features.outcome_feedback import OutcomeFeedback
from app.domain.trial.features.plan_display import PlanDisplay
from app.domain.trial.features.planted_errors import PlantedErrors
from app.domain.trial.features.preview import Preview
from app.domain.trial.features.reply_time import ReplyTime
from app.domain.trial.features.review import Review
from app.domain.trial.features.revising import Revising
from app.domain.trial.features.speaking import Speaking
from app.domain.trial.features.stopping import Stopping
from app.domain.trial.features.uncertainty import Uncertainty, is_unsure_at_rates
from app.domain.trial.settings import TrialSettings

# They get their turn in this order. It is also that of their settings, help texts and columns.
FEATURES: tuple[Feature, ...] = (
    Chat(),
    DryRun(),
    Revising(),
    Preview(),
    ByHand(),
    GatedApproval(),
    # A suggestion has its grade, its mark and its words before any later design shows it.
    Grading(is_unsure_at_rates, Speaking().is_on),
    Uncertainty(),
    Speaking(),
    Stopping(),
    Checklist(),
    DecideFirst(),
    OutcomeFeedback(),
    PlanDisplay(),
    ReplyTime(),
    PlantedErrors(),
    Asking(),
    # The assistant has its last word before a review.
    Review(),
    # It ends a step, so it comes after every design that has something to do with a result.
    OneClick(),
)
# By the code that a participant's state keeps, what their debrief says.
DISCLOSURES = {code: words for feature in FEATURES for code, words in feature.disclosures.items()}


def active_features(settings: TrialSettings) -> tuple[Feature, ...]:
    return _active_features(Same(settings))


@lru_cache(maxsize=1024)
def _active_features(settings: Same[TrialSettings]) -> tuple[Feature, ...]:
    return tuple(feature for feature in FEATURES if feature.is_on(settings.value))
