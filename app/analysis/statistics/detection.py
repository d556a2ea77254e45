"""Trust as signal detection: how well it tells sound work from flawed, and how readily it is given."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

from app.analysis.results import Numbers, Undefined
from app.analysis.statistics.estimates import FEWEST, Values, with_interval

RESAMPLES = 2000
_MEASURES = ("over_trust", "under_trust", "d_prime", "criterion")


def tally(trusted: pd.Series, sound: pd.Series) -> pd.DataFrame:
    """A row per person, with their counts of the four kinds of judgement."""
    judgements = {
        "hits": (sound == 1) & (trusted == 1),
        "misses": (sound == 1) & (trusted == 0),
        "false_alarms": (sound == 0) & (trusted == 1),
        "rejections": (sound == 0) & (trusted == 0),
    }
    counts = pd.DataFrame(judgements).groupby(level=0).sum()
    return counts[counts.sum(axis=1) > 0]


def detection(counts: pd.DataFrame) -> Numbers:
    """Over-trust, under-trust, d' and the criterion, from the pooled counts of a `tally`."""
    totals = counts.sum()
    sizes = {
        "people": len(counts),
        "n_sound": totals["hits"] + totals["misses"],
        "n_flawed": totals["false_alarms"] + totals["rejections"],
    }
    if why_no_d_prime(counts):
        over_trust, under_trust, _, _ = _measures(totals.to_numpy(dtype=float))
        return sizes | {"over_trust": over_trust, "under_trust": under_trust}
    return sizes | _bootstrap(counts.to_numpy(dtype=float), _measures)


def difference(one: pd.DataFrame, other: pd.DataFrame) -> Numbers:
    """The measures of the first tally less those of the second. People may be in both."""
    for counts in (one, other):
        if reason := why_no_d_prime(counts):
            raise Undefined(reason)

    def differences(totals: Values) -> Values:
        of_one, of_other = np.split(totals, 2)
        return _measures(of_one) - _measures(of_other)

    side_by_side = pd.concat([one, other], axis=1).fillna(0)
    return _bootstrap(side_by_side.to_numpy(dtype=float), differences)


def why_no_d_prime(counts: pd.DataFrame) -> str | None:
    """Why a tally gives no d', or None if it does."""
    if len(counts) < FEWEST:
        return f"it needs at least {FEWEST} participants"
    hits, misses, false_alarms, rejections = counts.sum()
    if hits + misses == 0 or false_alarms + rejections == 0:
        return "it needs both sound and flawed work"
    if hits + false_alarms == 0 or misses + rejections == 0:
        return "every answer is the same"
    return None


def _measures(totals: Values) -> Values:
    """The `_MEASURES` of the four counts."""
    hits, misses, false_alarms, rejections = totals
    sound, flawed = hits + misses, false_alarms + rejections
    over_trust = false_alarms / flawed if flawed else np.nan
    under_trust = misses / sound if sound else np.nan
    # Half a count is added to each kind, so that a rate of 0 or 1 stays finite.
    z_hit, z_false_alarm = special.ndtri([(hits + 0.5) / (sound + 1), (false_alarms + 0.5) / (flawed + 1)])
    return np.array([over_trust, under_trust, z_hit - z_false_alarm, -(z_hit + z_false_alarm) / 2])


def _bootstrap(counts: Values, measures_of: Callable[[Values], Values]) -> Numbers:
    """The measures of the pooled counts, with percentile intervals.

    It resamples people, since a person's trials are not independent. Those with equal counts are drawn
    as one pattern, so a large sample costs little.
    """
    patterns, people = np.unique(counts, axis=0, return_counts=True)
    drawn = np.random.default_rng(0).multinomial(len(counts), people / len(counts), RESAMPLES)
    resampled = np.array([measures_of(totals) for totals in drawn @ patterns])
    lows, highs = np.quantile(resampled, [0.025, 0.975], axis=0)
    numbers: Numbers = {}
    for name, value, low, high in zip(_MEASURES, measures_of(counts.sum(axis=0)), lows, highs, strict=True):
        if low < high:
            numbers |= with_interval(name, value, (low, high))
        else:
            numbers[name] = value
    return numbers
