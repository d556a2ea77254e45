"""The reports on evaluations without participants."""

from app.analysis.evaluation.plans import report_on_plans
from app.analysis.evaluation.runs import report_on_runs

__all__ = ["report_on_plans", "report_on_runs"]
