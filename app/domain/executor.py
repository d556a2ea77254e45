"""Which step comes next: each primary step of the plan, once, in order."""

from app.domain import events as e
from app.domain.trial import Trial


def next_step(trial: Trial) -> e.StepStarted | e.ExecutionFinished:
    done = {attempt.step for attempt in trial.attempts}
    step = next((step for step in trial.plan.steps if step.id not in done), None)
    return e.StepStarted(step=step.id) if step else e.ExecutionFinished()
