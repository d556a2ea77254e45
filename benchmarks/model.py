"""A stand-in model on loopback. It waits, then names the task's reference action for the step."""

import asyncio
import json
import multiprocessing
import re
from contextlib import contextmanager

from aiohttp import web

from tests.support.model_server import says
from tests.support.server import free_port
from tests.support.studies import preset


@contextmanager
def slow_model(seconds):
    """Runs the model in a process of its own, and gives its address."""
    port, ready = free_port(), multiprocessing.Event()
    process = multiprocessing.Process(target=_serve, args=(port, seconds, ready), daemon=True)
    process.start()
    try:
        assert ready.wait(30)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.kill()
        process.join()


def _serve(port, seconds, ready):
    tasks = preset().tasks

    async def answer(request):
        prompt = (await request.json())["messages"][0]["content"]
        calls = next((task for task in tasks if task.request in prompt), tasks[0]).reference
        step = re.search(r"Current step:\n(\d+)", prompt)
        number = int(step[1]) if step else 1
        call = calls[min(number, len(calls)) - 1]
        await asyncio.sleep(seconds)
        return web.json_response(says(json.dumps({"call": call.accepted[0].model_dump()})).body)

    app = web.Application()
    app.router.add_post("/v1/chat/completions", answer)
    web.run_app(app, host="127.0.0.1", port=port, backlog=4096, print=lambda _: ready.set())
