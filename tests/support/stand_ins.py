"""Stand-ins for a model, which answer whatever a mode asks of them. Each is given a task's reference."""

import json
import re
from random import Random

from tests.support.model_server import answers, predicts, says


def asked_for(request):
    """The purpose of a request, which names its schema. Only a plan is asked for without one."""
    return request.get("response_format", {}).get("json_schema", {}).get("name", "plan")


def on_offer(request):
    """The names of the actions that a request's schema allows."""
    (call,) = request["response_format"]["json_schema"]["schema"]["properties"].values()
    return [branch["properties"]["action"]["enum"][0] for branch in call.get("items", call)["anyOf"]]


def any_right_call(study):
    """A model that suggests any call of a task's reference, if its action is on offer."""
    rng, calls = Random(0), [call for task in study.all_tasks for call in task.reference]

    def reply(request):
        call = rng.choice([call for call in calls if call.action in on_offer(request)])
        return predicts(call.action, **call.arguments)

    return reply


class Able:
    """A model that does a task right, with a method for each purpose of a request.

    Its steps say which call of the reference they are, so it needs no memory.
    """

    def __init__(self, task, mode="predefined"):
        self.calls = json.loads(task.model_dump_json())["reference"]
        self.sizes = [stage.steps for stage in task.stages] or [len(self.calls)]
        self.choice = mode

    def __call__(self, request):
        reply_to = getattr(self, asked_for(request))
        return reply_to(request["messages"][0]["content"], request)

    @property
    def labelled(self):
        return [{"step": f"Do call {at}", "action": call["action"]} for at, call in enumerate(self.calls)]

    def mode(self, prompt, request):
        return answers(reason="It suits the task.", mode=self.choice)

    def message(self, prompt, request):
        return answers(message="Hello.")

    def plan(self, prompt, request):
        shape = request.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("required")
        if shape and "steps" in shape:
            return answers(steps=[step | {"sentences": []} for step in self.labelled])
        if shape:
            return answers(stages=[f"Part {number}" for number in range(len(self.sizes))])
        return says(
            "\n".join(f"{at + 1}. Do call {at} [{call['action']}]" for at, call in enumerate(self.calls))
        )

    def steps(self, prompt, request):
        steps = self.labelled
        if "The stage:" in prompt:
            stage = int(prompt.split()[-1])
            return answers(steps=steps[sum(self.sizes[:stage]) :][: self.sizes[stage]])
        return answers(**[*steps, {"step": "", "action": "finished"}][self.done(prompt)])

    def action(self, prompt, request):
        if "Current step:" in prompt:
            return answers(call=self.due(prompt))
        return self.freely(self.calls, prompt)

    sample = action

    def candidates(self, prompt, request):
        return answers(calls=[self.due(prompt)])

    def judgement(self, prompt, request):
        return answers(reason="The last is best.", best=prompt.count("\nWay "))

    def freely(self, calls, prompt):
        left = calls[self.done(prompt) :]
        if left:
            return predicts(left[0]["action"], **left[0]["arguments"])
        return predicts("tell_user", text="All done.") if "tell_user" in prompt else predicts("finished")

    def due(self, prompt):
        """The call that the prompt's current step stands for."""
        return self.call(int(re.search(r"Current step:\n.*call (\d+)", prompt)[1]))

    def call(self, index):
        return {name: self.calls[index][name] for name in ("action", "arguments")}

    @staticmethod
    def done(prompt):
        """How many calls the prompt's history holds."""
        return len(re.findall(r"^- \w+ \{.*\} -> ", prompt, re.MULTILINE))


class Wayward(Able):
    """A model that declares the right steps, then skips one, swaps two and invents one."""

    def __init__(self, task, mode, invention):
        super().__init__(task, mode)
        self.own_way = [self.call(3), self.call(0), self.call(1), invention]

    def action(self, prompt, request):
        if "Current step:" not in prompt:
            return self.freely(self.own_way, prompt)
        return answers(call=self.due(prompt) if "departs from the plan" in prompt else self.own_way[-1])

    def candidates(self, prompt, request):
        return answers(calls=[self.own_way[-1], self.due(prompt)])
