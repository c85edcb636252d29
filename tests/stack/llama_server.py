"""A real llama-server on loopback, with the model file that Ollama's tests use."""

import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests

from tests.stack.ollama import model_file
from tests.stack.programs import free_port, from_conda, running


@dataclass(frozen=True)
class Server:
    url: str
    model: str = "smollm2"
    api_key: str = "test-key"


@contextmanager
def serve_llama():
    program, port = from_conda("llama.cpp", "llama.cpp=9222=cpu*") / "llama-server", free_port()
    server = Server(f"http://127.0.0.1:{port}/v1")
    options = {
        "--host": "127.0.0.1",
        "--port": port,
        "--model": model_file(),
        "--alias": server.model,
        "--api-key": server.api_key,
        "--ctx-size": 1024,
        "--parallel": 1,
        "--threads": 1,  # Its threads spin while they wait for each other, which is very slow on a busy machine.
    }
    with (
        tempfile.TemporaryDirectory() as folder,
        running(
            [program, *(word for option in options.items() for word in option)],
            ready=lambda: requests.get(f"{server.url}/health", timeout=2).ok,
            log=Path(folder) / "llama-server.log",
        ),
    ):
        yield server
