"""The assistant that asks a model. Each kind of request has one handler, which is listed here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.assistant import protocol
from app.assistant.llm.chat import CallModel
from app.assistant.llm.handlers import actions, chat, planning, question_tasks, rating, remarks
from app.assistant.llm.model import ChatModel
from app.assistant.protocol import AssistantRequest, Reply
from app.domain.settings import Settings

HANDLERS: dict[type[AssistantRequest[Any]], Callable[[ChatModel, Any], Any]] = {
    protocol.ModeRequest: planning.choose_mode,
    protocol.PlanRequest: planning.write_plan,
    protocol.LabelledPlanRequest: planning.write_labelled_plan,
    protocol.StagesRequest: planning.name_stages,
    protocol.BreakDownRequest: planning.break_down_stage,
    protocol.NextStepRequest: planning.declare_next_step,
    protocol.ActionRequest: actions.predict_action,
    protocol.FreeActionRequest: actions.predict_free_action,
    protocol.AskingRequest: actions.act_or_ask,
    protocol.ChatMoveRequest: chat.make_move,
    protocol.SampleRequest: actions.draw_sample,
    protocol.CandidatesRequest: actions.propose_candidates,
    protocol.BranchRequest: actions.choose_branch,
    protocol.RemarkRequest: remarks.write_remark,
    protocol.RatingRequest: rating.propose_rating,
    protocol.QuestionPlansRequest: question_tasks.write_plans,
    protocol.PreferenceRequest: question_tasks.choose_plan,
    protocol.AnswerRequest: question_tasks.follow_plan,
}


@dataclass(frozen=True)
class LlmAssistant:
    settings: Settings
    call_model: CallModel

    def answer(self, request: AssistantRequest[Reply]) -> Reply:
        handler: Callable[[ChatModel, Any], Reply] = HANDLERS[type(request)]
        return handler(ChatModel(self.settings, self.call_model), request)
