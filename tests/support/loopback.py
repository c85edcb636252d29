"""An HTTP server on loopback for the fakes of services, which can be told to fail."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.stack.programs import free_port


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Fault:
    method: str
    path_ends: str
    times: float
    answer: tuple | None  # None hangs up.
    takes_effect: bool


class Loopback:
    """A subclass gives `answer(request)`, which returns a status and bytes or JSON.

    `with fake.running():` may be entered again and again, and finds the same port and data. While `down` is true,
    every connection is dropped. `requests` holds all that arrived.
    """

    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.requests, self.faults, self.down = [], [], False
        self._lock = threading.Lock()

    def fail(self, method, path_ends="", *, status=503, body=b"", times=1):
        """Turn the next such requests away, with no effect. A status of None hangs up instead."""
        self.faults.append(Fault(method, path_ends, times, status and (status, body), takes_effect=False))

    def lose_answer(self, method, path_ends="", *, times=1):
        """Carry the next such requests out, and hang up without answering."""
        self.faults.append(Fault(method, path_ends, times, None, takes_effect=True))

    def sent(self, method, path_ends=""):
        return [each for each in self.requests if each.method == method and each.path.endswith(path_ends)]

    @contextmanager
    def running(self):
        with ThreadingHTTPServer(("127.0.0.1", self.port), _Handler) as server:
            server.respond = self._respond
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()

    def _respond(self, request):
        with self._lock:
            if self.down:
                return None
            self.requests.append(request)
            for fault in self.faults:
                if fault.times and fault.method == request.method and request.path.endswith(fault.path_ends):
                    fault.times -= 1
                    if fault.takes_effect:
                        self.answer(request)
                    return fault.answer
            return self.answer(request)


class _Handler(BaseHTTPRequestHandler):
    def serve(self):
        url = urlsplit(self.path)
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.respond(Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, data))
        if answer:
            status, body = answer
            self.send_response(status)
            if not isinstance(body, bytes):
                body = json.dumps(body).encode()
                self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def log_message(self, *_):
        pass
