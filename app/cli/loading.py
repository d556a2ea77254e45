"""Keeps the garbage collector out of the loading of code, where it would take a third of the time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_code() -> Iterator[None]:
    """What is loaded stays for good, so later collections leave it out too."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
