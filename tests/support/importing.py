"""Builds inputs for sources, and reads them as ingest does."""

import io
import os
import plistlib
import random
import shutil
import subprocess
import tarfile
import zipfile
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import orjson
import pytest

from inboxos.sources.discover import ImportOptions, discover
from tests.support.mails import make_mail

PDF = b"%PDF-1.4\n1 0 obj<<>>endobj\n%%EOF\n"


def numbered(count, start=0):
    return [
        b"From: ada@sender.example\nSubject: Mail %d\nMessage-ID: <%d@sender.example>\n\nBody %d.\n" % (n, n, n)
        for n in range(start, start + count)
    ]


def noisy(count):
    """Mails that do not compress, so that cutting a package in half leaves about half of them."""
    noise = random.Random(1)
    return [make_mail(f"Noise {n}", files={"noise.bin": noise.randbytes(3000)}) for n in range(count)]


def write(root, files):
    for name, data in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return Path(root)


def saved(name, data):
    return write(".", {name: data}) / name


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files, compression="gz"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def emlx(mail, flags=0):
    properties = plistlib.dumps({"flags": flags, "date-received": 1741080600})
    return b"%-10d\n%b%b" % (len(mail), mail, properties)


def fake_readpst(files, status=0):
    """A program that writes these files where readpst would."""
    source = write("converted", files).resolve()
    script = saved(
        "readpst", f'#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\ncp -R "{source}/." "$2"\nexit {status}\n'.encode()
    )
    script.chmod(0o700)
    return str(script.resolve())


def git(folder, *arguments, given=None):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ("-c", "user.name=Zoë Reyes", "-c", "user.email=zoe@studio.example", "-c", "init.defaultBranch=main")
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_AUTHOR_DATE": "1741080600 +0100"}
    Path(folder).mkdir(parents=True, exist_ok=True)
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=folder, env=env, input=given, check=True, capture_output=True).stdout


def inbox_repository(folder, commits):
    """A bare repository in which each commit's tree is one (name, bytes) file, as public-inbox writes it."""
    git(folder, "init", "--bare")
    header = b"commit refs/heads/main\ncommitter A <a@list.example> 1 +0000\ndata 0\ndeleteall\n"
    stream = b"".join(header + b"M 644 inline %b\ndata %d\n%b\n" % (name, len(data), data) for name, data in commits)
    git(folder, "fast-import", given=stream)


@dataclass
class Read:
    mails: list = field(default_factory=list)
    passed_over: list = field(default_factory=list)
    batches: list = field(default_factory=list)

    @property
    def data(self):
        return [mail.data for mail in self.mails]

    @property
    def failures(self):
        return [each for each in self.passed_over if each.failed]


class Importer:
    """Keeps cursors between runs, as JSON."""

    def __init__(self, target, **options):
        self.target = str(target)
        self.options = ImportOptions(scratch=Path("scratch").resolve(), **options)
        self.cursors = {}

    def cursor(self, source):
        return orjson.loads(self.cursors.get(source.name, b"null"))

    def remaining_bytes(self):
        return sum(each.remaining_bytes(self.cursor(each)) for each in discover(self.target, self.options).sources)

    def run(self, size=100, *, stop_after=None):
        found = discover(self.target, self.options)
        read = Read(passed_over=list(found.passed_over))
        for source in found.sources:
            with closing(source.batches(self.cursor(source), size)) as batches:
                for batch in batches:
                    self.cursors[source.name] = orjson.dumps(batch.cursor)
                    read.batches.append(batch)
                    read.mails += batch.mails
                    read.passed_over += batch.passed_over
                    if len(read.batches) == stop_after:
                        return read
        return read


def read_all(target, **options):
    return Importer(target, **options).run()
