"""Freezing a change to the analysis of a paused or closed study, without letting anyone in."""

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.storage.queries import audit_log, studies
from app.usecases.audit import StudySentence
from app.usecases.authoring.drafts import broken_rule
from app.usecases.authoring.rubric_checks import checks_against_data
from app.usecases.authoring.studies import freeze
from app.usecases.installation import COMMAND_LINE, Installation, find_study

# No participant meets any of these.
_OF_THE_ANALYSIS = ("hypotheses", "correction", "alpha", "compare_with", "rubrics")


def amended(latest: Study, draft: Study) -> Study:
    """The latest version, with what the draft says of the analysis."""
    factors = tuple(
        _labelled_like(factor, draft.factor.get(factor.name, factor)) for factor in latest.factors
    )
    return latest.but(factors=factors, **{field: getattr(draft, field) for field in _OF_THE_ANALYSIS})


def _labelled_like(factor: Factor, drafted: Factor) -> Factor:
    """A level that only one of the two has keeps its label there."""
    labels = {level: label for level, label in factor.labels.items() if level not in drafted.levels}
    labels |= {level: label for level, label in drafted.labels.items() if level in factor.levels}
    return factor.but(title=drafted.title, labels=labels)


def _check_same_comparisons(version: Study, draft: Study) -> None:
    """Without a contrast, the order of the levels says which side is the first."""
    for hypothesis in draft.hypotheses:
        if not (hypothesis.direction or hypothesis.equivalence):
            continue
        sides = {
            hypothesis.factor: hypothesis.contrast,
            hypothesis.interaction: hypothesis.interaction_contrast,
        }
        implied = {name.casefold() for name, contrast in sides.items() if name and not contrast}
        for name in implied & version.factor.keys() & draft.factor.keys():
            if list(version.factor[name].levels) != list(draft.factor[name].levels):
                raise Refused(
                    f"The draft lists the levels of {name} otherwise than the version that people took."
                    f" Name the two sides in the contrast of {hypothesis.id}."
                )


def amend_study(
    installation: Installation, slug: str, who: str = COMMAND_LINE, reviewed: str | None = None
) -> int:
    """Gives the number of the new version. Any other change stays in the draft.

    `reviewed` is the digest of the draft that was seen.
    """
    with installation.db.write() as db:
        row = find_study(db, slug)
        latest = installation.latest(db, row.id)
        if not latest or row.status == "open":
            raise Refused(f"Only a paused or closed study is amended. Open “{slug}” to freeze its draft.")
        draft = studies.draft(db, row.id)
        if reviewed is not None and reviewed != freeze(installation, draft).digest:
            raise Refused("The draft has changed since you looked at it, so nothing was amended.")
        version = amended(latest, draft)
        _check_same_comparisons(version, draft)
        if version == latest:
            raise Refused("The draft says nothing new of the analysis.")
        # An old version may break a later rule, which is no fault of the amendment.
        if (reason := broken_rule(version)) and reason != broken_rule(latest):
            raise Refused(f"The draft's analysis does not fit the version that people took. {reason}")
        for check in checks_against_data(installation, db, row.id, version):
            if check.level == "obstacle":
                raise Refused(f"{check.title}. {check.detail}")
        number = len(studies.released(db, row.id)) + 1
        frozen = freeze(installation, version)
        studies.add_version(db, row.id, number, frozen.digest, frozen.definition)
        audit_log.note(db, who, slug, StudySentence.AMENDED.format(number=number))
    return number
