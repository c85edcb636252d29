"""Reads a git repository with plumbing commands only, which run no hook, filter, pager or diff program."""

import os
import subprocess
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, cast

from inboxos.sources import files
from inboxos.sources.files import UnreadableError

_SAFE_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}")
_SAFE_ENVIRONMENT = {
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, by a command that its own settings can name.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_DAMAGED = "git cannot read all of this repository; run `git fsck` in it, or clone it again in full"


class Change(NamedTuple):
    status: str
    path: bytes
    blob: str


@dataclass(frozen=True)
class Repository:
    git_dir: Path

    def head(self) -> str | None:
        """None before the first commit."""
        return self._output("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--").decode().strip() or None

    def top_names(self, commit: str) -> list[bytes]:
        return self._output("ls-tree", "--name-only", "-z", commit).split(b"\0")[:-1]

    def count(self, head: str, known: Iterable[str]) -> int:
        return int(self._output("rev-list", "--count", *_between(head, known)))

    def packed_size(self, head: str, known: Iterable[str]) -> int:
        return int(self._output("rev-list", "--objects", "--disk-usage", *_between(head, known)))

    def commits(self, head: str, known: Iterable[str]) -> Generator[list[str], None, None]:
        """Each commit that `known` does not reach, followed by its parents. A parent comes before its children."""
        with self._started("rev-list", "--reverse", "--topo-order", "--parents", *_between(head, known)) as git:
            yield from (line.decode().split() for line in cast(IO[bytes], git.stdout))
            if git.wait():
                raise UnreadableError(_DAMAGED)

    def changes(self, commits: list[str]) -> dict[str, list[Change]]:
        given = "".join(f"{commit}\n" for commit in commits).encode()
        output = self._output("diff-tree", "--stdin", "--root", "-r", "--raw", "-z", "--no-renames", given=given)
        changes: dict[str, list[Change]] = {commit: [] for commit in commits}
        words = iter(output.split(b"\0")[:-1])
        for word in words:
            if not word.startswith(b":"):
                current = changes[word.decode()]
            else:
                *_, blob, status = word.decode().split()
                current.append(Change(status, next(words), blob))
        return changes

    @contextmanager
    def objects(self) -> Iterator[Callable[[str], bytes | None]]:
        """A function that gives an object's bytes, or None if it is larger than a mail may be."""
        with self._started("cat-file", "--batch") as git:
            requests, answers = cast(IO[bytes], git.stdin), cast(IO[bytes], git.stdout)

            def read(name: str) -> bytes | None:
                requests.write(f"{name}\n".encode())
                requests.flush()
                header = answers.readline().split()
                if len(header) != 3:
                    raise UnreadableError(_DAMAGED)
                size = int(header[2])
                data = answers.read(size) if size <= files.LARGEST_MAIL else None
                for start in range(0, size if data is None else 0, files.CHUNK):
                    answers.read(min(files.CHUNK, size - start))
                if answers.read(1) != b"\n":
                    raise UnreadableError(_DAMAGED)
                return data

            yield read

    def _output(self, *arguments: str, given: bytes = b"") -> bytes:
        with self._started(*arguments) as git:
            output, _ = git.communicate(given)
        if git.returncode:
            raise UnreadableError(_DAMAGED)
        return output

    @contextmanager
    def _started(self, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
        try:
            git = subprocess.Popen(
                ["git", f"--git-dir={self.git_dir}", *_SAFE_OPTIONS, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={"PATH": os.environ.get("PATH", os.defpath), **_SAFE_ENVIRONMENT},
            )
        except FileNotFoundError:
            raise UnreadableError("it is a git repository, and git is not installed") from None
        with git:
            try:
                yield git
            finally:
                git.kill()


def _between(head: str, known: Iterable[str]) -> list[str]:
    """After history is rewritten, a known commit may be gone."""
    return ["--ignore-missing", head, *(f"^{commit}" for commit in known), "--"]
