"""Which hypotheses rest on ratings that are still to be made."""

from app.analysis.data import StudyData
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.rubrics.declaration import BASIS

_FROM_PLAN_RATINGS = ("plan_quality", "initial_plan_quality", "ct_p", "plan_worsened")
_UNDECIDED = ("pending", "disputed")


def pending_ratings(plan: Plan, data: StudyData) -> int:
    """How many plans and texts await a rating that the outcome, a covariate or the subset rests on."""
    tables = {
        "participants": data.people,
        "blocks": data.blocks.rows,
        "trials": data.trials,
        "judgements": data.judgements.rows,
    }
    count = 0
    # The columns of one rubric's codes share one column that says how far the rating has got.
    for table, basis in {(one.table, one.column.partition(".")[0] + BASIS) for one in plan.measures}:
        if table in tables and basis in tables[table]:
            count += int(tables[table][basis].isin(_UNDECIDED).sum())
    if any(one.table == "trials" and one.column in _FROM_PLAN_RATINGS for one in plan.measures):
        count += data.pending_ratings
    return count
