"""OpenCode, run once for each question, with no tools and nothing of the user's own set-up.

The question goes to its standard input as a plain message. `opencode run --command` must never be used: it runs the
shell snippets and reads the @paths in its input, whatever the permissions.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from importlib import resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from inboxos.errors import ServiceError, UsageError
from inboxos.llm.chat import ChatModel
from inboxos.llm.completions import Completions, refuse_if_cut
from inboxos.llm.question import Question, Reply
from inboxos.web import HttpError

SETTING = "OLLAMA_BASE_URL or LLM_BASE_URL"

# With no title, OpenCode would spend a model call on one.
_ARGUMENTS = ("run", "--agent=inboxos", "--title=mail", "--format=json", "--print-logs", "--log-level=ERROR")
_SWITCHES = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_PURE": "true",
    "OPENCODE_DISABLE_AUTOUPDATE": "true",
    "OPENCODE_DISABLE_CLAUDE_CODE": "true",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "true",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "true",
    "OPENCODE_DISABLE_MODELS_FETCH": "true",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "true",
    "npm_config_offline": "true",
}


class OpenCode(ChatModel):
    def __init__(self, program: str, model: str, *, base_url: str | None, api_key: str | None, timeout: float) -> None:
        self._shipped = json.loads(resources.files("inboxos.llm").joinpath("opencode.json").read_bytes())
        if not base_url and "/" in model and not model.startswith("ollama/"):
            raise UsageError(f"Set LLM_BASE_URL to the server of {model}. OpenCode's own providers are not used.")
        base_url = base_url or self._shipped["provider"]["ollama"]["options"]["baseURL"]
        self._server = Completions(base_url, model, setting=SETTING, api_key=api_key, timeout=timeout)
        self._program, self._api_key, self._timeout = program, api_key, timeout
        # OpenCode names its working folder before the mail, so a new one for each call would spoil the prefix cache.
        self._workplace = TemporaryDirectory(prefix="inboxos-opencode-")
        super().__init__(self._server.model, f"{self._server.label} (through OpenCode)")

    def _send(self, question: Question) -> Reply:
        with TemporaryDirectory(prefix="inboxos-opencode-", ignore_cleanup_errors=True) as home:
            reply = self._run(question.text(enforced=False), _environment(home, self._config(question)))
        if reply is None:
            # OpenCode tells the cause only after a minute of retries. The server tells it at once.
            self._server.send(question)
            raise HttpError(f"{self._server.label} works, but not through OpenCode. Update it, or unset LLM_BACKEND.")
        if context := self._server.ollama_context():
            refuse_if_cut(reply, context)
        return reply

    def _config(self, question: Question) -> dict[str, Any]:
        tuning = self._server.tuning
        if "reasoning_effort" in tuning:
            tuning["reasoningEffort"] = tuning.pop("reasoning_effort")
        model = {
            "id": self.name,
            "temperature": tuning.pop("temperature", None) is not None,
            "options": tuning,
            "limit": {"context": 0, "output": question.max_tokens},
        }
        options = {"baseURL": self._server.url, **({"apiKey": self._api_key} if self._api_key else {})}
        provider = {**self._shipped["provider"]["ollama"], "options": options, "models": {"model": model}}
        return {
            **self._shipped,
            "provider": {"inboxos": provider},
            "enabled_providers": ["inboxos"],
            "model": "inboxos/model",
            "permission": {"*": "deny"},
            "compaction": {"auto": False},  # It would answer from a summary of a long mail.
            "snapshot": False,
        }

    def _run(self, text: str, environment: dict[str, str]) -> Reply | None:
        process = self._start(environment)
        assert process.stdin and process.stdout
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            _end(process)

        timer = threading.Timer(self._timeout, expire)
        timer.daemon = True
        timer.start()
        try:
            with suppress(OSError), process.stdin:  # If it has ended already, its output says so.
                process.stdin.write(text.encode())
            return _first_reply(process.stdout)
        except EOFError:
            if expired.is_set():
                raise HttpError("OpenCode did not answer in time.", timed_out=True) from None
            raise ServiceError("OpenCode ended without an answer. Check OPENCODE_BIN and its version.") from None
        finally:
            timer.cancel()
            _end(process)
            process.stdout.close()
            process.wait()

    def _start(self, environment: dict[str, str]) -> subprocess.Popen[bytes]:
        program = Path(self._program).expanduser()
        try:
            return subprocess.Popen(
                [Path(shutil.which(program) or program).absolute(), *_ARGUMENTS],
                env=environment,
                cwd=self._workplace.name,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            raise ServiceError(
                f"OpenCode could not be run as {program}: {error.strerror}. "
                "Install it with `npm install -g opencode-ai`, or set OPENCODE_BIN."
            ) from None


def _environment(home: str, config: dict[str, Any]) -> dict[str, str]:
    """Built from nothing, since a provider's key, a proxy or the user's own config could send the mail elsewhere."""
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    if roots := os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE"):
        kept["NODE_EXTRA_CA_CERTS"] = str(Path(roots).absolute())
    folders = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home)
    return {**kept, **folders, **_SWITCHES, "OPENCODE_CONFIG_CONTENT": json.dumps(config)}


def _first_reply(output: Iterable[bytes]) -> Reply | None:
    """The model's first turn, or None if it failed. Left alone, OpenCode goes on for as long as a model calls tools."""
    text = ""
    for line in output:
        try:
            event = json.loads(line)
        except ValueError:
            event = {"type": "error"} if b"stream error" in line else None
        match event:
            case {"type": "text", "part": {"text": str(more)}}:
                text += more
            case {"type": "step_finish", "part": {"tokens": tokens} as part}:
                return Reply(
                    text=text,
                    cut_off=part.get("reason") == "length",
                    tokens_in=tokens["input"] + sum(tokens["cache"].values()),
                    tokens_out=tokens["output"] + tokens["reasoning"],
                )
            case {"type": "error"}:
                return None
    raise EOFError


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # The program may be a launcher, with the real one as its child.
