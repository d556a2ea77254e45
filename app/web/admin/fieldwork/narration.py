"""Says in a line what happened after each frame of a replay."""

from typing import NamedTuple

from app.domain.participation import events as e
from app.domain.plans.differences import Marked, plan_difference
from app.usecases.fieldwork.replay import Frame

_EDITS = {
    "edit": "Reworded a step",
    "add": "Added a step",
    "delete": "Deleted a step",
    "split": "Split a block",
    "move": "Moved a step",
    "undo": "Undid an edit",
    "redo": "Redid an edit",
    "reset": "Reset the plan",
}


class Told(NamedTuple):
    what: str
    said: str = ""
    difference: tuple[Marked, ...] = ()


def narrate(frame: Frame) -> Told:
    """The first event of a click is the cause, and the others follow from it. Boxes are saved on the way."""
    if any(isinstance(each, e.ExecutionFinished) and each.reason == "participant" for each in frame.then):
        return Told("Ended the task")
    match next((each for each in frame.then if not isinstance(each, e.ResultWritten)), None):
        case None if frame.then:
            return Told("Saved their results")
        case e.PlanPreferred(choice=choice, plan=plan):
            return (
                Told(f"Preferred plan {choice.upper()}", f"Its id is {plan}.")
                if plan
                else Told("Called it a tie")
            )
        case e.AttemptStarted(plan=plan):
            return Told(f"Began with plan {plan}")
        case e.StepShown(step=step):
            return Told(f"Went on to step {step}")
        case e.Calculated(expression=expression):
            return Told("Used the calculator", expression)
        case e.Searched(query=query):
            return Told("Searched", query)
        case e.AnswerJudged(answer=answer, correct=correct):
            return Told(f"Gave a {'right' if correct else 'wrong'} answer", answer)
        case e.AttemptEnded(outcome=outcome, comment=comment):
            return Told(outcome.replace("_", " ").capitalize(), comment)
        case e.PageFinished():
            return Told("Went on")
        case e.RequestWritten(request=request):
            return Told("Wrote a request", request)
        case e.ModeDeclared(mode=mode, source=source, reason=reason):
            return Told(
                f"The assistant chose mode {mode}"
                if source == "model"
                else f"Mode {mode} was taken by default",
                reason,
            )
        case e.StepsDeclared(steps=steps):
            return Told("The assistant declared what comes next", "\n".join(step.text for step in steps))
        case e.CandidatesProposed(candidates=candidates):
            return Told(
                "The assistant tried a step on a copy",
                ", ".join(each.call.action for each in candidates if each.call),
            )
        case e.BranchChosen(by=by, reason=reason):
            return Told("The judge chose a branch" if by == "judge" else "The first branch was taken", reason)
        case e.ExecutionFinished():
            return Told("The assistant said that it was done")
        case e.DryRunJudged(accepted=accepted):
            return Told("Accepted the dry run" if accepted else "Chose to step through")
        case e.SearchBegan():
            return Told("Asked for new predictions")
        case e.RevisionBegan():
            return Told("Began to edit the plan")
        case e.WentBack():
            return Told("Went back to an earlier step")
        case e.GuessMade(call=call):
            return Told(f"Chose {call.action if call else 'no action'} for themselves")
        case e.SampleDrawn(agrees=agrees):
            return Told(f"A further sample {'agreed' if agrees else 'differed'}")
        case e.PlanProposed():
            return Told("The assistant wrote a plan")
        case e.PlanUnreadable(reason=reason):
            return Told("The assistant's plan could not be read", reason)
        case e.PlanEdited(edit=edit, before=before, after=after):
            changed = (line for line in plan_difference(before, after) if line.mark != "same")
            return Told(_EDITS[edit], difference=tuple(changed))
        case e.PlanAccepted():
            return Told("Accepted the plan")
        case e.PlanReopened():
            return Told("Went back to editing")
        case e.TrialAnswered(about=about):
            return Told(f"Answered the {about} questions")
        case e.ActionPredicted(prediction=prediction):
            action = prediction.call.action if prediction.call else "no action"
            return Told(f"The assistant suggested {action}", prediction.reason)
        case e.ActionApproved():
            return Told("Chose Proceed")
        case e.FeedbackGiven(comment=comment):
            return Told("Gave feedback", comment)
        case e.ActionSpecified(call=call):
            return Told(f"Specified {call.action}")
        case e.StepRetried(comment=comment):
            return Told("Tried the step again", comment)
        case e.StepFinished() if any(isinstance(each, e.RevisionBegan) for each in frame.then):
            return Told("Began to edit the plan")
        case e.StepFinished(skipped=skipped):
            return Told("Skipped the step" if skipped else "Chose Next step")
        case e.Ended(ending=ending):
            return Told(f"The study ended: {ending.replace('_', ' ')}")
    return Told("Went no further")
