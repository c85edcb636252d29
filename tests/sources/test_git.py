import email
import email.policy
from pathlib import Path

import pytest

from tests.support.importing import Importer, git, inbox_repository, numbered, read_all, saved, write

A, B = numbered(2)


def commit(subject, *options, **files):
    write("repo", files)
    git("repo", "add", ".")
    git("repo", "commit", "--allow-empty", "-m", subject, *options)


def subjects(read):
    return [email.message_from_bytes(data)["Subject"] for data in read.data]


@pytest.fixture
def importer():
    git("repo", "init")
    return Importer("repo")


def test_commit_becomes_a_mail(importer):
    assert (importer.run().mails, importer.run().failures) == ([], [])
    commit("Füge hinzu\n\nBecause.", notes=b"x", m=b"y")
    mail = email.message_from_bytes(*importer.run().data, policy=email.policy.default)
    assert (mail["From"], mail["Subject"]) == ("Zoë Reyes <zoe@studio.example>", "Füge hinzu")
    assert mail["Date"] == "Tue, 04 Mar 2025 09:30:00 +0000"
    assert mail.get_content() == "Füge hinzu\n\nBecause.\n\nA m\nA notes\n"


def test_new_and_rewritten_commits_are_found(importer):
    commit("one")
    commit("two")
    importer.run()
    commit("two, reworded", "--amend")
    assert subjects(importer.run()) == ["two, reworded"]
    commit("two, again", "--amend")
    git("repo", "reflog", "expire", "--expire=now", "--all")
    git("repo", "gc", "--prune=now")
    assert subjects(importer.run()) == ["one", "two, again"]


@pytest.mark.parametrize("names", [(b"m", b"m"), (b"0a/" + b"1" * 38, b"0b/" + b"2" * 38)])
def test_public_inbox_gives_its_mails_as_they_are(names):
    inbox_repository("list.git", zip(names, (A, B), strict=True))
    assert read_all("list.git").data == [A, B]


def test_no_program_named_by_the_repository_runs_even_for_a_missing_object():
    inbox_repository("list.git", [(b"m", A), (b"m", B)])
    script = saved("script", b'#!/bin/sh\ntouch "$0.ran"\nexit 1\n').resolve()
    script.chmod(0o700)
    programs = ("core.fsmonitor", "core.pager", "diff.external", "gpg.program", "remote.origin.uploadpack")
    settings = {"remote.origin.url": ".", "remote.origin.promisor": "true", "log.showSignature": "true"}
    for name, value in (dict.fromkeys(programs, script) | settings).items():
        git("list.git", "config", name, value)
    blob = git("list.git", "rev-parse", "HEAD:m").decode().strip()
    Path("list.git/objects", blob[:2], blob[2:]).unlink()
    read = read_all("list.git")
    assert (read.data, len(read.failures)) == ([A], 1)
    assert not Path("script.ran").exists()


def test_missing_git_is_said(importer, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in importer.run().failures[0].reason
