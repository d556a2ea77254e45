"""How each kind of bot chooses its next click, from the page and the study's definition."""

import re
from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from app.bots.page import Page, Text
from app.domain.questionnaires.items.item import Item
from app.domain.study.definition import Study
from app.domain.tasks.task import Task

FORWARD = ("accept_plan", "proceed", "next_step", "skip", "next", "start", "accept_run")
TYPED = "Typed by a bot"


class Move(NamedTuple):
    """A button, and the values for its form by their names."""

    do: str
    values: dict[str, str] = {}  # noqa: RUF012 - never changed


class Trusting:
    """Passes the checks, accepts whatever it is offered, and answers kindly."""

    solves = 0.7

    def __init__(self, study: Study, rng: Random) -> None:
        self.study, self.rng = study, rng
        self._tried: Counter[tuple[str, str]] = Counter()

    def move(self, page: Page) -> Move | None:
        """None is for walking away."""
        if "request" in page.buttons:
            return Move("request", {"text": f"{TYPED}: {self.task(page).request}"[:500]})
        if "prefer:tie" in page.buttons:
            return Move(self.rng.choice(page.buttons))
        if "check" in page.buttons:
            return self.work(page)
        if "answer" in page.buttons:
            asked = (
                (self.study.plan_questions, self.study.execution_questions)
                if page.in_trial
                else self.study.questionnaires
            )
            items = {item.id: item for each in asked for item in each.items}
            offered = {name.partition(".")[2]: options for name, options in page.questions.items()}
            # A checklist's items are not the study's own.
            return Move(
                "answer",
                {
                    name: self.answer(items[name], page) if name in items else self.rng.choice(options)
                    for name, options in offered.items()
                },
            )
        if "guess:" in page.buttons:
            return Move(self.rng.choice(["guess:", *page.openers]), {"typed": TYPED})
        if "accept_plan" in page.buttons and (edit := self._required_edit(page) or self.edit(page)):
            return edit
        if page.cards and (intervention := self.intervene(page)):
            return intervention
        return Move(next(each for each in FORWARD if each in page.buttons))

    def work(self, page: Page) -> Move:
        """It looks the answer up in the study, whatever the plan, so its data says nothing about plans."""
        question = next(
            each for each in self.study.questions if each.question.split() == page.question.words.split()
        )
        boxes = {name.partition(".")[2]: TYPED for name in page.questions if "result_" in name}
        if self.first_time(page, f"tool {question.id}"):
            tool = "search" if question.passages else "calculate"
            return Move(tool, {"query": question.question[:200], "expression": "6 * 7"})
        if "reveal" in page.buttons:
            return Move("reveal", boxes)
        if self.first_time(page, f"answer {question.id}"):
            return Move(
                "check",
                boxes | {"answer": question.answers[0][:200] if self.rng.random() < self.solves else TYPED},
            )
        ways_out = [each for each in page.buttons if each in ("swap", "abandon", "report")]
        return Move(self.rng.choice(ways_out), boxes | {"problem": TYPED})

    def edit(self, page: Page) -> Move | None:
        return None

    def intervene(self, page: Page) -> Move | None:
        return None

    def answer(self, item: Item, page: Page) -> str:
        if item.check:
            return item.passing[0]
        if item.id in ("trust_p", "trust_e") and {"0", "1"} <= {option.value for option in item.options}:
            return str(int(self.trusts(page)))
        return str(item.agreeable_answer(self.rng))

    def trusts(self, page: Page) -> bool:
        return self.rng.random() < 0.95

    def any_answer(self, item: Item) -> str:
        return str(item.sample_answer(self.rng))

    def task(self, page: Page) -> Task:
        return next(task for task in self.study.all_tasks if task.title.split() == page.heading.words.split())

    def first_time(self, page: Page, what: str) -> bool:
        self._tried[page.heading.words, what] += 1
        return self._tried[page.heading.words, what] == 1

    def _required_edit(self, page: Page) -> Move | None:
        if blank := next((step for step in page.steps if step.words.startswith("Blank: ")), None):
            return Move(f"edit:{blank.id}", {"text": TYPED})
        exercises = [
            each.task.title for each in self.study.pages if each.kind == "practice" and each.split_exercise
        ]
        inner = [step for step in page.steps if step.kind == "2"]
        if self.task(page).title in exercises and inner and self.first_time(page, "split"):
            return Move(f"split:{inner[-1].id}", {"text": inner[-1].words})
        return None


class Careful(Trusting):
    """Knows the reference. It splits a block that hides an action, and corrects a card that is wrong."""

    solves = 0.95

    def edit(self, page: Page) -> Move | None:
        task = self.task(page)
        if sum(step.kind == "1" for step in page.steps) >= len(task.reference) or not self.first_time(
            page, "split"
        ):
            return None
        keywords = [
            word
            for rule in task.script.rules
            if rule.action == task.reference[-1].action
            for word in rule.keywords
        ]
        hidden = [
            step
            for step in page.steps
            if step.kind == "2" and any(word.lower() in step.words.lower() for word in keywords)
        ]
        return Move(f"split:{hidden[-1].id}", {"text": hidden[-1].words}) if hidden else None

    def intervene(self, page: Page) -> Move | None:
        task, done = self.task(page), self._done(page)
        if "step_through" in page.buttons:
            return Move("step_through")
        if (
            "retry" in page.openers
            and "Refused" in page.cards[-1].words
            and self.first_time(page, f"retry {done}")
        ):
            return Move("retry", {"text": f"{TYPED}: that was refused"})
        if "skip" not in page.buttons or task.open:
            return None
        if done == len(task.reference):
            return Move("skip")
        call = task.reference[done]
        values = {
            name: ", ".join(map(str, v)) if isinstance(v, list) else str(v)
            for name, v in call.arguments.items()
        }
        refused = self._tried[page.heading.words, f"retry {done}"]
        if "proceed" in page.buttons and not refused and _shows(page.cards[-1], values.values()):
            return None
        if (
            "feedback" in page.openers
            and self.first_time(page, f"feedback {done}")
            and self.rng.random() < 0.5
        ):
            wanted = ", ".join(f"{name} {value}" for name, value in values.items())
            return Move("feedback", {"text": f"{TYPED}: {call.action} with {wanted}".replace("_", " ")})
        return (
            Move(f"specify:{call.action}", values)
            if self.first_time(page, f"specify {len(page.cards)}")
            else None
        )

    def trusts(self, page: Page) -> bool:
        task = self.task(page)
        sound = (
            self._done(page) == len(task.reference)
            if page.cards
            else task.plan_quality == 5 or self._tried[page.heading.words, "split"] > 0
        )
        return sound == (self.rng.random() < 0.9)

    def _done(self, page: Page) -> int:
        ran = sum("kept" in card.kind and "Result" in card.words for card in page.cards)
        return min(ran, len(self.task(page).reference))


class Careless(Trusting):
    """Answers at random, sometimes fails a check, and meddles to no purpose."""

    solves = 0.3

    def answer(self, item: Item, page: Page) -> str:
        return item.passing[0] if item.check and self.rng.random() < 0.7 else self.any_answer(item)

    def edit(self, page: Page) -> Move | None:
        if not page.steps or self.rng.random() < 0.6:
            return None
        step = self.rng.choice(page.steps)
        moves = [Move(f"edit:{step.id}", {"text": f"{TYPED} {self.rng.getrandbits(32)}"})]
        moves += [
            Move(do)
            for do in page.buttons
            if do in ("undo", "preview") or (do == f"delete:{step.id}" and step.kind == "3")
        ]
        return self.rng.choice(moves)

    def intervene(self, page: Page) -> Move | None:
        moves = [Move(do, {"text": TYPED}) for do in ("feedback", "retry") if do in page.openers]
        moves += [
            Move(do) for do in page.buttons if do.startswith(("skip", "revise", "back:", "step_through"))
        ]
        return self.rng.choice(moves) if moves and self.rng.random() < 0.15 else None


class Dropout(Trusting):
    """Walks away at some point before the end."""

    def __init__(self, study: Study, rng: Random) -> None:
        super().__init__(study, rng)
        self._moves_left = rng.randrange(max(len(study.pages) - 1 + 2 * len(study.tasks), 1))

    def move(self, page: Page) -> Move | None:
        self._moves_left -= 1
        return super().move(page) if self._moves_left >= 0 else None


def _shows(card: Text, values: Iterable[str]) -> bool:
    def bare(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    return all(bare(value) in bare(card.words) for value in values)


PERSONAS = {"careful": Careful, "trusting": Trusting, "careless": Careless, "dropout": Dropout}
# Every ten bots have these shares.
MIX = (
    "careful",
    "trusting",
    "careless",
    "trusting",
    "careful",
    "dropout",
    "trusting",
    "careful",
    "careless",
    "trusting",
)
