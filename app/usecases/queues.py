"""The queues in which participants' requests do their work: one for clicks, one for the assistant's turns.

The server has hundreds of threads so that hundreds can wait for a model. If all of them computed too, they
would spend half the processor on taking turns, and a burst of model calls would hold up every click.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Queue(ThreadPoolExecutor):
    def run(self, work: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
        """Does the work in its turn, as if it were called here. It must wait for nothing but the database."""
        return self.submit(copy_context().run, lambda: work(*arguments, **keywords)).result()
