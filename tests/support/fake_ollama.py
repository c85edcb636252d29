"""A scripted model server on loopback that speaks Ollama's native API and OpenAI's.

A reply is one of: None (a value that fits the schema), a dict (laid over that value), a str (the model's exact text),
an int (an error status), a `Reply`, or `DROP`. Each chat call takes the first of these that applies:

    fake.script(503, {"kind": "receipt"})    the next calls, in order
    fake.always = 500                        every call: an outage
    fake.answer = lambda call: ...           every call but the client's probe: trouble with one mail

`fake.down()` refuses connections until `fake.up()`.
"""

import json
import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from inboxos.llm.question import PROBE

DROP = object()


@dataclass(frozen=True)
class Reply:
    content: object = None  # As above; with an error status, the error's words.
    status: int = 200
    delay: float = 0
    cut_off: bool = False
    tokens_out: int | None = None
    headers: dict = field(default_factory=dict)
    body: object = None  # Sent in place of the whole JSON body.


@dataclass(frozen=True)
class Call:
    path: str
    body: dict
    headers: dict

    @property
    def prompt(self):
        return "\n".join(str(message["content"]) for message in self.body["messages"])

    @property
    def schema(self):
        return self.body.get("format") or self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    @property
    def max_tokens(self):
        return self.body.get("options", {}).get("num_predict") or self.body.get("max_tokens")

    @property
    def is_probe(self):
        return PROBE.mail in self.prompt


def valid_value(schema):
    """The plainest value that fits: null where allowed, else the first choice."""
    if "anyOf" in schema:
        values = [valid_value(option) for option in schema["anyOf"]]
        return None if None in values else values[0]
    if "enum" in schema:
        return None if None in schema["enum"] else schema["enum"][0]
    types = [schema["type"]] if isinstance(schema.get("type"), str) else schema.get("type", ["null"])
    if "null" in types:
        return None
    if types[0] == "object":
        return {name: valid_value(each) for name, each in schema.get("properties", {}).items()}
    if types[0] == "array":
        return [valid_value(schema.get("items", {}))] * schema.get("minItems", 0)
    return {"string": "x" * schema.get("minLength", 0), "boolean": False}.get(types[0], schema.get("minimum", 0))


class FakeOllama:
    """`calls` holds every chat call; a long run can keep only the last `keep_calls`, and read `count`."""

    def __init__(self, answer=None, *, delay=0, model="fake-model", version="0.24.0", keep_calls=None):
        self.answer, self.delay, self.model, self.version = answer, delay, model, version
        self.always = None
        self.calls, self.count, self.port = [], 0, 0
        self._keep_calls, self._script, self._lock, self._server = keep_calls, deque(), threading.Lock(), None

    def __enter__(self):
        self.up()
        return self

    def __exit__(self, *error):
        self.down()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def env(self):
        return {"OLLAMA_BASE_URL": self.url, "LLM_MODEL": self.model}

    def script(self, *replies):
        self._script.extend(replies)

    def up(self):
        if not self._server:
            self._server = _Server(self)
            self.port = self._server.server_port
            threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def down(self):
        if server := self._server:
            self._server = None
            server.shutdown()
            server.server_close()
            for connection in list(server.connections):
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            server.stopped.set()

    def reply_to(self, call):
        with self._lock:
            self.count += 1
            self.calls.append(call)
            if self._keep_calls is not None and len(self.calls) > self._keep_calls:
                del self.calls[0]
            if self._script:
                return self._script.popleft()
        if call.body["model"] != self.model:
            return Reply(f"model '{call.body['model']}' not found", status=404)
        if self.always is not None:
            return self.always
        return self.answer(call) if self.answer and not call.is_probe else None


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, fake):
        super().__init__(("127.0.0.1", fake.port), _Handler)
        self.fake, self.connections, self.stopped = fake, set(), threading.Event()

    def process_request(self, request, address):
        self.connections.add(request)
        super().process_request(request, address)

    def shutdown_request(self, request):
        self.connections.discard(request)
        super().shutdown_request(request)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError, EOFError):  # Clients time out, and are killed.
            super().handle()

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        if self.path == "/api/version":
            return self._send(200, json.dumps({"version": self.server.fake.version}))
        return self._send(404, "404 page not found")

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(data := self.rfile.read(size)) < size:
            raise EOFError
        if self.path not in ("/api/chat", "/v1/chat/completions"):
            return self._send(404, "404 page not found")
        call = Call(self.path, json.loads(data), dict(self.headers))
        reply = self.server.fake.reply_to(call)
        if not isinstance(reply, Reply):
            reply = Reply("scripted failure", status=reply) if isinstance(reply, int) else Reply(reply)
        if delay := reply.delay or self.server.fake.delay:
            self.server.stopped.wait(delay)
        if reply.content is DROP:
            raise EOFError
        body = json.dumps(_body(call, reply) if reply.body is None else reply.body)
        if call.body.get("stream") and reply.status == 200:
            return self._send(200, f"data: {body}\n\ndata: [DONE]\n\n", {"Content-Type": "text/event-stream"})
        return self._send(reply.status, body, reply.headers)

    def _send(self, status, text, headers=None):
        data = text.encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.wfile.write(f"HTTP/1.1 {status} -\r\n{head}\r\n".encode() + data)


def _body(call, reply):
    native, text = call.path == "/api/chat", reply.content
    if reply.status != 200:
        return {"error": text if native else {"message": text}}
    if not isinstance(text, str):
        schema = call.schema or (PROBE.schema if call.is_probe else {"type": "object"})
        text = json.dumps({**valid_value(schema), **(text or {})})
    message, reason = {"role": "assistant", "content": text}, "length" if reply.cut_off else "stop"
    read = len(call.prompt) // 4
    written = reply.tokens_out or (call.max_tokens if reply.cut_off else len(text) // 4)
    if native:
        return {
            "message": message,
            "done": True,
            "done_reason": reason,
            "prompt_eval_count": read,
            "eval_count": written,
        }
    choice = {"index": 0, "delta" if call.body.get("stream") else "message": message, "finish_reason": reason}
    return {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": written}}
