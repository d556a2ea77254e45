"""Many bots at work on a real server, and a check of their clicks against its log."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from app.bots.bot import Bot
from app.storage.queries import log, participants
from app.usecases.authoring.drafts import draft_of
from app.usecases.participation.admission import bot_pass

CAUSES = {
    "next": "page_finished",
    "answer": "answered trial_answered",
    "accept_plan": "plan_accepted",
    "continue": "action_predicted",
    "proceed": "action_approved",
    "skip": "step_finished",
    "next_step": "step_finished",
    "feedback": "feedback_given",
    "retry": "step_retried",
    "specify": "action_specified",
} | dict.fromkeys(("edit", "split", "delete", "undo"), "plan_edited")


@contextmanager
def crowd(installation, server, size, pause):
    """Keeps `size` bots going: as one ends, another begins. On leaving, it lets them all finish."""
    bots, numbers, stop = [], itertools.count(), threading.Event()
    study, key = draft_of(installation, "test"), bot_pass(installation, "test")

    def keep_going():
        while not stop.is_set():
            bots.append(bot := Bot(client, "test", key, study, 0, next(numbers), pause=pause))
            bot.run()

    with server.client() as client, ThreadPoolExecutor(size) as pool:
        running = [pool.submit(keep_going) for _ in range(size)]
        try:
            yield bots
        finally:
            stop.set()
        for each in running:
            each.result()


def check_against_log(db, bot):
    """Revision r was left by the log's transaction r. That must be the one click that the bot made there."""
    row = participants.by_token(db, bot.address.rpartition("/")[2])
    clicks = [list(group) for _, group in itertools.groupby(log.read(db, row.id), lambda entry: entry.at)]
    sent = {step.revision: step for step in bot.clicks}
    assert sorted(sent) == list(range(1, len(clicks))) == list(range(1, row.revision))
    made = [step.revision for step in bot.clicks if step.move.do != "continue"]
    assert made == sorted(set(made)), "The bot was sent back to a page that it had left."
    for revision, step in sent.items():
        first = clicks[revision][0]
        assert first.type in CAUSES[step.move.do.partition(":")[0]].split()
        assert all(value in first.data for value in step.move.values.values())
