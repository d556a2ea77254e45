"""The earlier home of `TrialRecord`, for the modules that still import it from here."""

from app.domain.measures.trial_record import TrialRecord

__all__ = ["TrialRecord"]
