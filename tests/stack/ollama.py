"""A real Ollama on loopback, with a small model built once into the cache."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
import requests

from tests.stack.programs import built_once, free_port, from_conda, running

QUANTIZATIONS = {"135M": "q8_0", "360M": "q8_0", "1.7B": "q4_K_M"}


@dataclass(frozen=True)
class Server:
    url: str
    model: str

    @property
    def env(self):
        return {"OLLAMA_BASE_URL": self.url, "LLM_MODEL": self.model}


@contextmanager
def serve_ollama(size="135M", *, env=None):
    """Serve SmolLM2 of this size. `env` holds further settings of the server, such as OLLAMA_NUM_PARALLEL."""
    with _serving(_models(size), env or {}) as url:
        yield Server(url, _name(size))


@pytest.fixture(scope="session")
def ollama():
    with serve_ollama() as server:
        yield server


def model_file(size="135M"):
    """The model's GGUF file, for other servers to load."""
    return max(_used_blobs(_models(size)), key=lambda blob: blob.stat().st_size)


def _used_blobs(folder):
    manifest = json.loads(next(path for path in (folder / "manifests").rglob("*") if path.is_file()).read_text())
    return {folder / "blobs" / layer["digest"].replace(":", "-") for layer in (manifest["config"], *manifest["layers"])}


def _program():
    return from_conda("ollama", "ollama=0.24.0=cpu*") / "ollama"


def _name(size):
    return f"smollm2:{size.lower()}"


@contextmanager
def _serving(models, env):
    url = f"http://127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory() as home:
        own = {"HOME": home, "OLLAMA_HOST": url, "OLLAMA_MODELS": str(models), "OLLAMA_NO_CLOUD": "1"}
        with running(
            [_program(), "serve"],
            ready=lambda: requests.get(f"{url}/api/version", timeout=2).ok,
            log=Path(home) / "ollama.log",
            env={**own, "OLLAMA_NOPRUNE": "1", **env},  # Several servers share the folder.
        ):
            yield url


def _models(size):
    def build(folder):
        from huggingface_hub import snapshot_download

        source = folder / "source"
        snapshot_download(
            f"HuggingFaceTB/SmolLM2-{size}-Instruct",
            local_dir=source,
            allow_patterns=["*.json", "*.safetensors", "merges.txt"],
            ignore_patterns=["*/*"],
        )
        (folder / "Modelfile").write_text("FROM ./source\n")
        with _serving(folder, {}) as url:
            create = [_program(), "create", _name(size), "-q", QUANTIZATIONS[size]]
            subprocess.run(create, cwd=folder, env={**os.environ, "OLLAMA_HOST": url}, check=True)
        shutil.rmtree(source)
        for unquantized in set((folder / "blobs").iterdir()) - _used_blobs(folder):
            unquantized.unlink()

    return built_once(f"smollm2-{size}", build)
