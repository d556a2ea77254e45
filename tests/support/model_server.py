"""An OpenAI-compatible server on loopback, which gives the replies that a test has queued."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """An HTTP response, and how it is sent.

    It waits until `hold` is set. With `trickle` it comes a byte at a time, with `hang_up` not at all, and
    with `endless` over and over.
    """

    body: str | bytes | dict | list
    status: int = 200
    headers: dict = field(default_factory=dict)
    hold: threading.Event | None = None
    trickle: bool = False
    hang_up: bool = False
    endless: bool = False


def says(content, finish_reason="stop", **message):
    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **message}}
    usage = {"prompt_tokens": 120, "completion_tokens": 30}
    return Reply({"model": "loopback-1", "choices": [choice], "usage": usage})


def predicts(action, **arguments):
    return says(json.dumps({"call": {"action": action, "arguments": arguments}}))


def answers(**fields):
    return says(json.dumps(fields))


class ModelServer(ThreadingHTTPServer):
    """Keeps each request and its key. Once the queue is empty, `otherwise` makes the replies."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies = deque()
        self.otherwise = lambda request: Reply({"error": {"message": "No reply was queued."}}, 500)
        self.requests = []
        self.keys = []
        self.asked = threading.Event()
        self.stopping = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def queue(self, *replies):
        self.replies.extend(replies)

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        sent = self.rfile.read(size := int(self.headers["Content-Length"]))
        if len(sent) < size:
            return  # The caller was killed.
        request = json.loads(sent)
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
        reply = server.replies.popleft() if server.replies else server.otherwise(request)
        server.asked.set()
        if reply.hold:
            reply.hold.wait(20)
        if not reply.hang_up:
            self._send(reply)

    def _send(self, reply):
        server = self.server
        body = json.dumps(reply.body) if isinstance(reply.body, dict | list) else reply.body
        body = body.encode() if isinstance(body, str) else body
        with suppress(ConnectionError):
            self.send_response(reply.status)
            usual = {"Content-Type": "application/json", "Content-Length": len(body), "Connection": "close"}
            if reply.endless:
                del usual["Content-Length"]
            for name, value in (usual | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            while reply.trickle and body and not server.stopping.wait(0.05):
                self.wfile.write(body[:1])
                body = body[1:]
            self.wfile.write(body)
            while reply.endless and not server.stopping.is_set():
                self.wfile.write(body)

    def log_message(self, *_):
        pass
