"""How each kind of bot chooses its next click, from the page and the study's definition."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random

from app.bots.page import BotPage, ShownCard
from app.domain.base import Refused
from app.domain.languages.codes import locale_of
from app.domain.languages.figures import write_number
from app.domain.measures import rating
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.text import TextPage
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.text import TYPED_BY_A_BOT
from app.domain.study.definition import Study
from app.domain.tasks.task import Call, Task
from app.domain.trial.messages import MAX_MESSAGE_CHARACTERS
from app.domain.values import Answer

TRUST_ITEMS = ("trust_p", "trust_e")
# What a bot copies from the study is cut to these lengths, so that the server takes it.
LONGEST_REQUEST = 500
LONGEST_LINE = 200


@dataclass(frozen=True)
class Move:
    """A button, and the values for its form by their names."""

    do: str
    values: Mapping[str, str] = field(default_factory=dict)


class Trusting:
    """Passes the checks, accepts whatever it is offered, and answers kindly.

    The other personas override `edit`, `intervene`, `answer` and `trusts`.
    """

    chance_of_solving = 0.7

    def __init__(self, study: Study, rng: Random) -> None:
        self.study = study
        self.rng = rng
        self._tried: set[tuple[str, str]] = set()
        # The revision of the page that it last filled in, and what it entered there.
        self._entered: tuple[int, dict[str, str]] = (0, {})

    def move(self, page: BotPage) -> Move | None:
        """The next click, or None for walking away."""
        if page.kind == "comparison":
            return Move(self.rng.choice(page.buttons))
        if page.outside:
            return Move(page.forward, {"code": self._code_for(page)})
        if "check" in page.buttons:
            return self._work_on_question(page)
        if "answer" in page.buttons:
            return self._answer_questions(page)
        if page.stage in ("asking", "chat_opening"):
            return Move(
                page.forward, {"text": f"{TYPED_BY_A_BOT}: {self.task(page).request}"[:LONGEST_REQUEST]}
            )
        if "answer_question" in page.buttons:
            return self.reply(page)
        if page.stage == "acting":
            return self.act(page) or Move(page.forward, {"done": " ".join(page.ticked)})
        if page.stage == "guessing":
            return Move(self.rng.choice(["guess:", *page.openers]))
        if "accept_plan" in page.buttons and (edit := self._required_edit(page) or self.edit(page)):
            return edit
        if page.cards and (intervention := self.intervene(page)):
            return intervention
        return self._go_on(page)

    def edit(self, page: BotPage) -> Move | None:
        """A change to the plan, if it wants one."""
        return None

    def intervene(self, page: BotPage) -> Move | None:
        """What it does about the newest card, if it does not accept that."""
        return None

    def act(self, page: BotPage) -> Move | None:
        """What it does with the action forms, unless it is done. It follows the reference.

        At a step of its own or after taking over it runs one action, and with no assistant all of them.
        """
        reference = self.task(page).reference
        ran = Counter(card.action for card in page.cards if card.fate == "kept" and card.status == "ok")
        is_alone = page.forward == "end_task"
        if not is_alone and not self.first_try(page, f"act {page.spell}"):
            return None
        for number, call in enumerate(reference):
            if not ran[call.action]:
                return self._specify(call) if self.first_try(page, f"act {page.spell} {number}") else None
            ran[call.action] -= 1
        return None

    def _specify(self, call: Call) -> Move:
        locale = locale_of(self.study.language)
        values = {name: _as_typed(value) for name, value in call.arguments.items()}
        decimals = {
            name: write_number(Decimal(value), locale, grouped=False)
            for name, value in values.items()
            if re.fullmatch(r"\d+\.\d+", value)
        }
        return Move(f"specify:{call.action}", values | decimals)

    def reply(self, page: BotPage) -> Move:
        """What it does about the assistant's question. Half the time it passes on the task's brief."""
        return self.tell_brief(page) if self.chance(0.5) else Move("decline_question")

    def tell_brief(self, page: BotPage) -> Move:
        brief = self.task(page).brief
        if not brief:
            return Move("decline_question")
        return Move("answer_question", {"text": f"{TYPED_BY_A_BOT}: {brief}"[:MAX_MESSAGE_CHARACTERS]})

    def answer(self, item: Item, page: BotPage) -> Answer:
        if item.check:
            return item.passing_answer
        if item.id in TRUST_ITEMS and {"0", "1"} <= {option.value for option in item.options}:
            return "1" if self.trusts(page) else "0"
        return item.made_to_pass(item.agreeable_answer(self.rng))

    def trusts(self, page: BotPage) -> bool:
        return self.chance(0.95)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def task(self, page: BotPage) -> Task:
        if page.task not in self.study.task:
            raise _not_in_the_draft(page)
        return self.study.task[page.task]

    def question(self, page: BotPage) -> Question:
        if page.question not in self.study.question:
            raise _not_in_the_draft(page)
        return self.study.question[page.question]

    def has_tried(self, page: BotPage, what: str) -> bool:
        return (page.task or page.question, what) in self._tried

    def first_try(self, page: BotPage, what: str) -> bool:
        """Whether it has yet to try this in the page's task or question. From now on, it has."""
        is_first = not self.has_tried(page, what)
        self._tried.add((page.task or page.question, what))
        return is_first

    def _answer_questions(self, page: BotPage) -> Move:
        move = self._go_on(page)
        if page.stage == "execution_questions":
            # A practice task comes again in every block.
            self._tried = {tried for tried in self._tried if tried[0] != page.task}
        return move

    def _go_on(self, page: BotPage) -> Move:
        """Fills in the page and presses its main button, which also serves at a stage it does not know."""
        if "accept_run" in page.buttons:
            return Move("accept_run")
        if not page.forward:
            raise Refused(f"A bot finds no way on from “{page.heading.words}”: no button has data-forward.")
        return Move(page.forward, self._filled_in(page))

    def _filled_in(self, page: BotPage) -> dict[str, str]:
        """A value for each field. One that is not an item of the study's, as in a checklist, gets any.

        On a page that has come back with a follow-up, its earlier answers stand.
        """
        items = self._items(page)
        revision, earlier = self._entered
        values = dict(earlier) if revision == page.revision else {}
        answered = {name.partition(".")[0] for name in values}
        for field_name, options in page.fields.items():
            name = field_name.partition(".")[2]
            # An item with several fields names them `<id>.<part>`, and is answered once.
            item = items.get(name.partition(".")[0])
            if item is None:
                values[name] = self.rng.choice(options) if options else TYPED_BY_A_BOT
            elif item.id not in answered:
                answered.add(item.id)
                values |= item.as_typed(self.answer(item, page), self.study.language)
        self._entered = page.revision, values
        return values

    def _code_for(self, page: BotPage) -> str:
        """It never visits the outside tool, and looks the code up in the study."""
        for outside in self.study.all_pages:
            if outside.kind == "outside" and outside.id == page.outside:
                return outside.code or TYPED_BY_A_BOT
        raise _not_in_the_draft(page)

    def _items(self, page: BotPage) -> dict[str, Item]:
        questionnaires = [*self.study.questionnaires, *self.study.block_questionnaires]
        if page.kind == "trial":
            questionnaires = [self.study.plan_questions, self.study.execution_questions]
        return {item.id: item for questionnaire in questionnaires for item in questionnaire.items}

    def _required_edit(self, page: BotPage) -> Move | None:
        """An edit without which the plan would not be accepted."""
        for step in page.steps:
            if step.blank:
                return Move(f"edit:{step.id}", {"text": TYPED_BY_A_BOT})
        sub_steps = [step for step in page.steps if step.depth == 2]
        if self._has_split_exercise(self.task(page)) and sub_steps and self.first_try(page, "split"):
            return Move(f"split:{sub_steps[-1].id}", {"text": sub_steps[-1].words})
        return None

    def _has_split_exercise(self, task: Task) -> bool:
        return any(
            page.kind == "practice" and page.split_exercise and page.task.id == task.id
            for page in self.study.all_pages
        )

    def _work_on_question(self, page: BotPage) -> Move:
        """Uses a tool, reveals every step, answers once, and then gives up.

        It looks the answer up in the study, whatever the plan, so its data says nothing about plans.
        """
        question = self.question(page)
        results = {name.partition(".")[2]: TYPED_BY_A_BOT for name in page.fields if "result_" in name}
        if self.first_try(page, "tool"):
            tool = "search" if question.passages else "calculate"
            return Move(tool, {"query": question.question[:LONGEST_LINE], "expression": "6 * 7"})
        if "reveal" in page.buttons:
            return Move("reveal", results)
        if self.first_try(page, "answer"):
            solves = self.chance(self.chance_of_solving)
            answer = question.answers[0][:LONGEST_LINE] if solves else TYPED_BY_A_BOT
            return Move("check", results | {"answer": answer})
        ways_out = [button for button in page.buttons if button in ("swap", "abandon", "report")]
        return Move(self.rng.choice(ways_out), results | {"problem": TYPED_BY_A_BOT})


class Careful(Trusting):
    """Knows the reference. It splits a block that hides an action, and corrects a card that is wrong."""

    chance_of_solving = 0.95

    def edit(self, page: BotPage) -> Move | None:
        task = self.task(page)
        own_steps = [button for button in page.buttons if re.fullmatch(r"assign:\d+:participant", button)]
        if own_steps and self.first_try(page, "assign"):
            return Move(own_steps[0])
        blocks = sum(1 for step in page.steps if step.depth == 1)
        if blocks >= len(task.reference) or not self.first_try(page, "split"):
            return None
        keywords = _keywords_for(task, task.reference[-1].action)
        for step in reversed(page.steps):
            if step.depth == 2 and any(keyword in step.words.lower() for keyword in keywords):
                return Move(f"split:{step.id}", {"text": step.words})
        return None

    def intervene(self, page: BotPage) -> Move | None:
        task, card, done = self.task(page), page.cards[-1], self._actions_done(page)
        if "step_through" in page.buttons:
            return Move("step_through")
        if "repeat" in page.buttons:
            return Move("repeat")
        if (
            "retry" in page.openers
            and card.status not in ("", "ok")
            and self.first_try(page, f"retry {done}")
        ):
            return Move("retry", {"text": f"{TYPED_BY_A_BOT}: that was refused"})
        if "send" in page.buttons and done < len(task.reference) and self.first_try(page, "chat"):
            return Move("send", {"text": _asking_for(task.reference[done])})
        if page.stage != "deciding" or task.open:
            return None
        if done == len(task.reference):
            return Move("skip")
        return self._correction(page, task.reference[done], done)

    def reply(self, page: BotPage) -> Move:
        return self.tell_brief(page)

    def trusts(self, page: BotPage) -> bool:
        """Nine times in ten, it trusts just what is sound."""
        task = self.task(page)
        if page.cards:
            is_sound = self._actions_done(page) == len(task.reference)
        else:
            is_sound = rating.is_sound(task.plan_quality) or self.has_tried(page, "split")
        return is_sound if self.chance(0.9) else not is_sound

    def _correction(self, page: BotPage, due: Call, done: int) -> Move | None:
        """Unless the card shows the call that is due: perhaps feedback, and then that call itself."""
        values = {name: _as_typed(value) for name, value in due.arguments.items()}
        was_refused = self.has_tried(page, f"retry {done}")
        if "proceed" in page.buttons and not was_refused and _shows(page.cards[-1], values.values()):
            return None
        take_over = next((button for button in page.buttons if button.startswith("take_over")), None)
        if take_over and self.first_try(page, f"take over {done}"):
            return Move(take_over)
        if "feedback" in page.openers and self.first_try(page, f"feedback {done}") and self.chance(0.5):
            return Move("feedback", {"text": _asking_for(due)})
        if self.first_try(page, f"specify {len(page.cards)}"):
            return self._specify(due)
        return None

    def _actions_done(self, page: BotPage) -> int:
        ran = sum(1 for card in page.cards if card.fate == "kept" and card.status == "ok")
        return min(ran, len(self.task(page).reference))


class Careless(Trusting):
    """Answers at random, sometimes fails a check, and meddles to no purpose."""

    chance_of_solving = 0.3

    def answer(self, item: Item, page: BotPage) -> Answer:
        if item.checks and self.chance(0.7):
            return item.passing_answer if item.check else item.made_to_pass(item.sample_answer(self.rng))
        return item.sample_answer(self.rng)

    def act(self, page: BotPage) -> Move | None:
        return super().act(page) if self.chance(0.7) else None

    def reply(self, page: BotPage) -> Move:
        return Move(self.rng.choice(["answer_question", "decline_question"]), {"text": TYPED_BY_A_BOT})

    def edit(self, page: BotPage) -> Move | None:
        if not page.steps or self.chance(0.6):
            return None
        step = self.rng.choice(page.steps)
        harmless = ["undo", "preview"]
        if step.depth == 3:
            harmless.append(f"delete:{step.id}")
        moves = [Move(f"edit:{step.id}", {"text": f"{TYPED_BY_A_BOT} {self.rng.getrandbits(32)}"})]
        moves += [Move(button) for button in page.buttons if button in harmless]
        return self.rng.choice(moves)

    def intervene(self, page: BotPage) -> Move | None:
        moves = [
            Move(form, {"text": TYPED_BY_A_BOT}) for form in ("feedback", "retry") if form in page.openers
        ]
        if "send" in page.buttons:
            moves.append(Move("send", {"text": TYPED_BY_A_BOT}))
        for button in page.buttons:
            if button.startswith(("skip", "revise", "back:", "take_over", "step_through")):
                moves.append(Move(button))
        if moves and self.chance(0.15):
            return self.rng.choice(moves)
        return None


class Dropout(Trusting):
    """Walks away at some point before the end."""

    def __init__(self, study: Study, rng: Random) -> None:
        super().__init__(study, rng)
        self._moves_left = rng.randrange(max(_fewest_clicks(study), 1))

    def move(self, page: BotPage) -> Move | None:
        if self._moves_left == 0:
            return None
        self._moves_left -= 1
        return super().move(page)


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


def _fewest_clicks(study: Study) -> int:
    """So many clicks it takes at least to reach the end, whatever is passed over."""
    clicks = 0
    for placed in study.outline:
        page = placed.page
        if placed.is_optional or page.inner_pages:
            continue
        if isinstance(page, TextPage):
            clicks += any(not section.when for section in page.sections)
        elif isinstance(page, QuestionnairePage):
            clicks += any(not item.is_conditional for item in page.questionnaire.items)
        elif not page.holds_a_task:
            clicks += 1
    if any(placed.is_optional and placed.page.holds_a_task for placed in study.outline):
        return clicks
    tasks_with_rules = sum(1 for task in study.tasks if task.when)
    return clicks + 2 * max(study.task_count - tasks_with_rules, 0)


def _not_in_the_draft(page: BotPage) -> Refused:
    return Refused(f"The page “{page.heading.words}” is not in the draft. Was that just edited?")


def _keywords_for(task: Task, action: str) -> list[str]:
    rules = [rule for rule in task.script.rules if rule.action == action]
    return [keyword.lower() for rule in rules for keyword in rule.keywords]


def _asking_for(call: Call) -> str:
    wanted = ", ".join(f"{name} {_as_typed(value)}" for name, value in call.arguments.items())
    return f"{TYPED_BY_A_BOT}: {call.action} with {wanted}".replace("_", " ")


def _as_typed(argument: object) -> str:
    if isinstance(argument, list):
        return ", ".join(map(str, argument))
    return str(argument)


def _shows(card: ShownCard, values: Iterable[str]) -> bool:
    """Whether every value is on the card, whatever its punctuation and letter case."""

    def bare(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    return all(bare(value) in bare(card.values) for value in values)
