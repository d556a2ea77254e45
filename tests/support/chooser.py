"""A stand-in for a model that gives a search's judge something to choose between."""

from tests.support.model_server import answers
from tests.support.stand_ins import Able


class Chooser(Able):
    """It offers three routes for the trip, and then judges the one with the number `verdict` to be best."""

    def __init__(self, task, verdict):
        super().__init__(task)
        self.verdict = verdict

    def candidates(self, prompt, request):
        due = self.due(prompt)
        calls = [
            due | {"arguments": due["arguments"] | {"itinerary": route}}
            for route in ("route-1", "route-2", "route-3")
            if due["action"] == "choose_itinerary" or f"{route} is chosen" in prompt
        ]
        return answers(calls=calls or [due])

    def judgement(self, prompt, request):
        return answers(reason="It has <b>Nara</b> on the 4th.", best=self.verdict)
