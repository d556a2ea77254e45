"""Rewrites the columns of the export, and their values, that a study's hypotheses name."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from app.domain.faults import FaultAt
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure, Measures
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.hypotheses.planning import YES_OR_NO, plan_for
from app.export.measures import measures_of
from app.usecases.authoring.renaming.names import Data, NewNames, changes_anything, in_values

# For a measure, the new name of its column, and the new names of its values.
RewriteMeasure = Callable[[Measure], tuple[str, NewNames]]


def rewrite_hypotheses(study: Study, data: Data, rewrite: RewriteMeasure) -> None:
    """Rewrites each one's outcome, counted answers, covariates and subset."""
    if not study.hypotheses:
        return
    measures = measures_of(study)
    for entered, hypothesis in zip(data["hypotheses"], study.hypotheses, strict=True):
        # One that could not be tested before is refused when the whole study is checked.
        with suppress(FaultAt):
            _Rewriter(measures, rewrite).rewrite_hypothesis(entered, plan_for(hypothesis, study, measures))


def in_any_case(given: Any, names: NewNames) -> Any:
    """Like `in_values`. A hypothesis may spell a name in other letter case, which stays unless it changes."""
    if isinstance(given, dict):
        return {test: in_any_case(wanted, names) for test, wanted in given.items()}
    if isinstance(given, list):
        return [in_any_case(one, names) for one in given]
    if isinstance(given, str) and given not in names:
        alike = (new for old, new in names.items() if old != new and old.casefold() == given.casefold())
        return next(alike, given)
    return in_values(given, names)


class _Rewriter:
    def __init__(self, measures: Measures, rewrite: RewriteMeasure) -> None:
        self.measures, self.rewrite = measures, rewrite

    def rewrite_hypothesis(self, hypothesis: Data, plan: Plan) -> None:
        hypothesis["outcome"] = self._name(hypothesis["outcome"], plan.outcome)
        hypothesis["counts"] = self._values(hypothesis.get("counts", []), plan.outcome)
        covariates = zip(hypothesis.get("covariates", []), plan.covariates, strict=True)
        hypothesis["covariates"] = [self._name(written, measure) for written, measure in covariates]
        # The plan has a filter for each test of each key, in their order.
        filters, subset = list(plan.filters), {}
        for key, given in hypothesis.get("only", {}).items():
            measure = filters[0].measure
            del filters[: len(given) if isinstance(given, dict) else 1]
            subset[self._name(key, measure)] = self._values(given, measure)
        hypothesis["only"] = subset

    def _name(self, written: str, measure: Measure) -> str:
        column, _ = self.rewrite(measure)
        if column == measure.column:
            return written
        # A factor's column is the same in every table. Any other may now share its name with a stranger.
        is_shared = not measure.is_of_design and any(
            other.table != measure.table
            and other.column != measure.column
            and self.rewrite(other)[0] == column
            for other in self.measures.values()
        )
        names_its_table = written == f"{measure.table}.{measure.column}"
        return f"{measure.table}.{column}" if is_shared or names_its_table else column

    def _values(self, given: Any, measure: Measure) -> Any:
        names = self.rewrite(measure)[1]
        if measure.kind == "binary" and names.keys() == {"0", "1"} and changes_anything(names):
            # A choice between 0 and 1, whose values a hypothesis may write as words too.
            return in_any_case(given, {word: names[f"{number:.0f}"] for word, number in YES_OR_NO.items()})
        return in_any_case(given, names) if measure.kind == "category" else given
