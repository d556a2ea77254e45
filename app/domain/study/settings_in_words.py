"""What each setting meant for participants, as a clause for a paper's method.

A new setting needs an entry in one of the four tables. A test fails until it has one.
"""

from app.domain.settings import PROMPTS, Settings
from app.domain.study.plain_text import joined, quoted
from app.domain.trial.value_rules import ValueRule

_MODES = {
    "predefined": "fixed its whole plan first and ran it step by step",
    "sequential": "declared each step only after it had seen the result of the last",
    "hierarchical": "named stages and broke each into steps when it reached it",
    "search": "tried its plan on copies of the world and ran the best branch",
    "routed": "chose its own way of planning for each task",
    "plan_react": "wrote a plan and then acted freely",
    "chat": "worked in a chat that showed no plan",
}
# By the setting's value.
_CHOICES: dict[str, dict[str, str]] = {
    "planning": {"automatic": "participants could not edit the plan", "user": "participants edited the plan"},
    "execution": {
        "automatic": "the assistant's actions ran without approval",
        "user": "participants decided on the assistant's actions before they ran",
    },
    "chat_opening": {
        "request": "the chat opened with the task's request",
        "own": "participants opened the chat in their own words",
    },
    "approval": {
        "every": "every action waited for approval",
        "changes": "only actions that changed something waited for approval",
        "risky": "only risky actions waited for approval",
        "values": "only actions that met a rule waited for approval",
    },
    "uncertainty": {
        "none": "the assistant showed no uncertainty",
        "logprobs": "the assistant showed uncertainty that came from the model's token probabilities",
        "samples": "the assistant showed uncertainty where repeated predictions disagreed",
        "researcher": "the assistant showed uncertainty at steps that we had chosen",
        "rates": "the assistant showed uncertainty at random, at set rates",
    },
    "checklist": {
        "none": "there was no checklist",
        "plan": "participants checked the plan against each requirement",
        "result": "participants checked the result against each requirement",
        "both": "participants checked the plan and the result against each requirement",
    },
    "plan_display": {
        "tree": "the plan was shown as numbered steps with their sub-steps",
        "headings": "the plan was shown as its main steps",
        "prose": "the plan was shown as prose",
    },
    "planted_errors": {
        "none": "no errors were planted",
        "plan": "errors were planted in plans",
        "action": "errors were planted in actions",
        "service": "failures of the services were planted",
        "injection": "instructions to the assistant were planted in what it read",
        "any": "errors of any kind were planted",
    },
    "error_timing": {
        "any": "a planted error could strike at any step",
        "early": "planted errors struck in the first half of a task",
        "late": "planted errors struck in the second half of a task",
    },
    "run_view": {
        "whole": "a recorded run was shown all at once",
        "steps": "a recorded run was shown one step at a time",
        "summary": "a recorded run was shown as a summary whose steps unfolded",
    },
    "mode": {mode: f"the assistant {words}" for mode, words in _MODES.items()},
    "default_mode": {mode: f"an assistant that made no choice {words}" for mode, words in _MODES.items()},
    "assistant": {
        "scripted": "the assistant was a script and not a language model",
        "llm": "the assistant was a language model",
        "none": "there was no assistant",
    },
    "plan_source": {"fixed": "the plans were fixed in advance", "live": "the model wrote the plans"},
    "scripted_mistakes": {
        "drawn": "the script made a task's mistake at random",
        "always": "the script always made a task's mistake",
        "never": "the script made none of its mistakes",
    },
    "answer_format": {
        "auto": "the model was held to a JSON schema where its endpoint allowed that",
        "json_schema": "the model was held to a JSON schema",
        "json_object": "the model was held to JSON without a schema",
        "prompt": "the model was asked for JSON in the prompt alone",
    },
    "prompt_style": {
        "guided": "the model got Planlab's guided prompts",
        "original": "the model got Planlab's plainer prompts",
    },
}
# What stands before the bar is said if the setting is on, and what stands after it if it is off.
_SWITCHES = {
    "move_and_undo": "the plan editor [offered|did not offer] move, undo, redo and reset",
    "retry_restores_world": "trying a step again [took|did not take] its action back",
    "show_world": "[a|no] side panel showed the simulated world",
    "simulate_first": "participants saw [a|no] dry run before the real one",
    "revise_plan": "participants [could|could not] revise the plan while it ran",
    "preview_actions": "the plan editor [showed|did not show] the predicted action of each step",
    "may_take_over": "participants [could|could not] take over and run actions themselves",
    "assign_steps": "participants [could|could not] give steps to themselves",
    "grade_actions": "suggested actions [were|were not] graded for the analysis",
    "uncertainty_mark": "an unsure action [was|was not] marked on its card",
    "task_messages": "the assistant [said|did not say] the messages that we wrote for each task",
    "may_stop": "participants [could|could not] pause and stop the assistant",
    "decide_first": "participants [chose an|chose no] action before they saw the assistant's",
    "outcome_feedback": "participants [were|were not] told after each task whether its outcome was right",
    "may_ask": "the assistant [could|could not] ask questions",
    "final_review": "participants had [a|no] final review in which to confirm or roll back the changes",
    "checkpoints_from_task": "there was [a|no] review at each task's own checkpoints",
    "one_click": "running an action and going on took [one click|two clicks]",
    "swap_plans": "participants [could|could not] swap their plan for another",
    "first_answer": "participants [gave an|gave no] answer of their own before they saw the advice",
    "enforce_plan": "the assistant [was|was not] held to the action that each step declared",
    "pinned_answers": "the model's replies were [pinned, and so the same for everyone|live]",
    "may_decline": "the model [could|could not] answer that no action fits a step",
    "router_examples": "the model saw [an|no] example of each way of planning",
}
# The clause for a value, and the one for none where a setting can be empty or off.
_AMOUNTS: dict[str, tuple[str, str]] = {
    "step_seconds": ("automatic steps were {:g} s apart", "automatic steps had no pause between them"),
    "chat_turns": ("the limit of messages in a chat was {}", ""),
    "chat_actions": ("the assistant's limit of actions between two replies was {}", ""),
    "approval_above": ("an action counted as risky above {} on a scale from 0 to 5", ""),
    "uncertainty_below": ("a certainty below {:g} counted as unsure", ""),
    "uncertainty_samples": ("the number of further predictions that were compared was {}", ""),
    "unsure_when_wrong": ("the assistant was unsure of a wrong action with probability {:g}", ""),
    "unsure_when_right": ("the assistant was unsure of a right action with probability {:g}", ""),
    "countdown_seconds": (
        "an action that needed no approval was shown for {} s, in which it could be rejected",
        "there was no countdown before an action",
    ),
    "least_reply_seconds": ("a reply took at least {:g} s", "replies were not delayed"),
    "error_rate": ("a task got a planted error with probability {:g}", ""),
    "questions_per_step": ("the assistant's limit of questions about a step was {}", ""),
    "questions_per_trial": ("the assistant's limit of questions in a task was {}", ""),
    "checkpoints_every": ("reviews came at {}-step intervals", "there were no reviews at fixed intervals"),
    "checkpoints_after": ("a review followed step {}", "there were no reviews after set steps"),
    "max_rollbacks": ("the limit of roll-backs in a task was {}", "participants could not roll back"),
    "question_seconds": ("a question had a time limit of {:g} s", ""),
    "search_width": ("the width of the assistant's search was {}", ""),
    "max_steps": ("the limit of steps in a task was {}", "the limit of steps was the usual one"),
    "max_calls": ("the limit of model calls in a task was {}", "the limit of model calls was the usual one"),
    "model": ("the model was {}", "the model was the installation's own"),
    "base_url": ("the model ran at an endpoint of its own", "the model ran at the installation's endpoint"),
    "key_variable": ("the endpoint had a key of its own", "the endpoint had the installation's key"),
    "extra_body": ("requests to the model also held {}", "requests to the model held no further fields"),
    "timeout_seconds": ("a model call could take up to {:g} s", ""),
    "temperature": ("the temperature was {:g}", "the temperature was the model's default"),
    "top_p": ("top-p was {:g}", "top-p was the model's default"),
    "max_tokens": ("a reply had at most {} tokens", "replies had no limit of tokens"),
    "max_completion_tokens": ("a reply had at most {} tokens with its reasoning", "reasoning had no limit"),
    "reasoning_effort": ("the reasoning effort was {}", "the reasoning effort was the model's default"),
    "seed": ("the model's seed was {}", "the model had no seed"),
}
# For these, 0 is an amount like any other.
_ZERO_IS_A_VALUE = ("temperature", "top_p", "seed")
# When a message is said, or what a prompt is for.
_TEXTS = {
    "plan_message": "with its plan",
    "step_message": "with each suggested action",
    "unsure_message": "when it was unsure",
    "result_message": "with each result",
    "error_message": "when an action failed",
    "mistake_message": "after a wrong action",
    "correction_message": "when it was overruled",
    "end_message": "at the end",
    "wrong_outcome_message": "after a wrong outcome",
    "persona_prompt": "for the assistant's persona",
    "outline_prompt": "for a plan's outline",
    "plan_prompt": "for a plan",
    "action_prompt": "for an action",
    "route_prompt": "for choosing a way of planning",
    "intent_plan_prompt": "for a plan that names its actions",
    "next_step_prompt": "for the next step",
    "stages_prompt": "for a plan's stages",
    "break_down_prompt": "for breaking down a stage",
    "candidates_prompt": "for a search's candidates",
    "judge_prompt": "for judging a search's branches",
    "free_action_prompt": "for a freely chosen action",
    "chat_prompt": "for a turn in a chat",
}


def applies(name: str, settings: Settings) -> bool:
    """Whether a method should speak of a setting. A script has only stand-ins for a persona's words."""
    if name in ("persona_prompt", "persona_speaks") and not settings.assistant_abilities.calls_model:
        return False
    return name not in settings.names_without_effect()


def setting_in_words(name: str, settings: Settings, longest_quote: int) -> str:
    value = getattr(settings, name)
    if name in _CHOICES:
        return _CHOICES[name][value]
    if name in _SWITCHES:
        before, _, rest = _SWITCHES[name].partition("[")
        alternatives, _, after = rest.partition("]")
        return before + alternatives.split("|")[0 if value else 1] + after
    if name in _TEXTS:
        return _text(name, value, longest_quote)
    if name == "approval_rules":
        return f"the rules named {'; '.join(map(_rule, value))}" if value else "there were no rules"
    if name == "error_trials":
        places = [place.strip() for place in value.split(",") if place.strip()]
        tasks = joined(
            f"task number {place}" if place.isdecimal() else f"the task “{place}”" for place in places
        )
        return f"only {tasks} could get an error" if places else "any task could get an error"
    if name == "persona_speaks":
        moments = (_TEXTS[f"{moment.strip()}_message"] for moment in value.split(",") if moment.strip())
        return f"the persona spoke {joined(moments) or 'at no point'}"
    clause, without = _AMOUNTS[name]
    if without and (value is None or not (value or name in _ZERO_IS_A_VALUE)):
        return without
    return clause.format(joined(map(str, value)) if isinstance(value, tuple) else value)


def _text(name: str, text: str | None, longest_quote: int) -> str:
    if name == "persona_prompt" and not text:
        return "the assistant had no persona"
    if name in PROMPTS:
        return f"the prompt {_TEXTS[name]} was {quoted(text, longest_quote) if text else 'the usual one'}"
    return f"the assistant said {quoted(text, longest_quote) if text else 'nothing of ours'} {_TEXTS[name]}"


def _rule(rule: ValueRule) -> str:
    tests = {
        "was above": "" if rule.above is None else f"{rule.above:,.15g}",
        "was below": "" if rule.below is None else f"{rule.below:,.15g}",
        "was none of": joined((quoted(entry, 40) for entry in rule.outside), most=3),
        "contained any of": joined((quoted(entry, 40) for entry in rule.contains), most=3),
    }
    action = f"the action “{rule.action.replace('_', ' ')}”" if rule.action else "any action"
    met = " or ".join(f"{test} {words}" for test, words in tests.items() if words)
    return f"{action} whose {(rule.detail or 'text').replace('_', ' ')} {met}" if met else action
