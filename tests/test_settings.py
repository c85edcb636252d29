import re
from pathlib import Path

import pytest

from inboxos.common import Installation
from inboxos.errors import UsageError
from inboxos.settings import load_settings, parse_settings, setting_names
from tests.support.cli import ROOT

NOCODB = {"NOCODB_BASE_URL": "http://127.0.0.1:1", "NOCODB_API_TOKEN": "t", "NOCODB_PROJECT_ID": "p"}


def test_flags_beat_the_environment_which_beats_the_file_and_empty_is_unset(monkeypatch):
    Path(".env").write_text("BATCH_SIZE=1\nMAX_EMAILS=1\nSINCE_UID=1\n")
    monkeypatch.setenv("BATCH_SIZE", "2")
    monkeypatch.setenv("MAX_EMAILS", "2")
    monkeypatch.setenv("SINCE_UID", "")
    settings = load_settings(batch_size=3, max_emails=None)
    assert (settings.batch_size, settings.max_emails, settings.since_uid) == (3, 2, 1)


def test_a_services_own_names_may_share_the_file_and_a_path_may_hold_a_variable(monkeypatch):
    monkeypatch.setenv("DATA", "/data")
    Path(".env").write_text("OLLAMA_KEEP_ALIVE=1h\nOLLAMA_BASE_URL=http://127.0.0.1:1\nALIASES_FILE=$DATA/aliases\n")
    assert load_settings().aliases_file == Path("/data/aliases")


def test_a_file_saved_on_windows_is_read_and_a_password_stays_as_typed():
    text = '\ufeffIMAP_HOST = mail.example \r\nexport IMAP_USER="robin"\r\nIMAP_PASSWORD=p${HOME}#ü\r\nOTHER_TOOL=1\r\n'
    Path(".env").write_bytes(text.encode())
    (account,) = load_settings().accounts()
    assert (account.host, account.user, account.password) == ("mail.example", "robin", "p${HOME}#ü")
    assert "p${HOME}" not in repr(account) + repr(load_settings())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"BATCH_SIZE=5\n\nIMAP_HOST: mail.example\n", "Line 3 of .env is not NAME=value"),
        (b"OLAMA_BASE_URL=http://127.0.0.1:1\n", "Did you mean OLLAMA_BASE_URL"),
        (b"OLLAMA_URL=http://127.0.0.1:1\n", "Did you mean OLLAMA_BASE_URL"),
        (b"NOCODB_URL=http://127.0.0.1:1\nNOCODB_TOKEN=t\n", "Did you mean NOCODB_BASE_URL"),
        (b"INBOX_HOME=mail\n", "Did you mean INBOXOS_HOME"),
        (b"IMAP2_HOSTT=mail.example\n", "sets IMAP2_HOSTT, which is no setting. Did you mean IMAP2_HOST"),
        ("BATCH_SIZE=5".encode("utf-16"), "not UTF-8"),
        (b"BATCH_SIZE=many\n", "BATCH_SIZE must be a whole number"),
        (b"OLLAMA_BASE_URL=localhost:11434\n", "OLLAMA_BASE_URL must be an address"),
    ],
)
def test_a_faulty_file_names_the_cause(content, message):
    Path(".env").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        load_settings()


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"SEAWEEDFS_S3_BUCKET": "mail"}, "SEAWEEDFS_S3_ENDPOINT"),
        ({**NOCODB, "NOCODB_API_TOKEN": ""}, "NOCODB_API_TOKEN"),
        ({"PAPRA_API_TOKEN": "t"}, "PAPRA_BASE_URL"),
        ({"LLM_MODEL": "gemma"}, "OLLAMA_BASE_URL"),
        ({**NOCODB, "TABLES_URL": "postgresql://127.0.0.1/x"}, "TABLES_URL"),
        ({**NOCODB, "INBOXOS_EPHEMERAL": "true"}, "SEAWEEDFS_S3_"),
    ],
)
def test_a_half_configured_service_names_the_missing_setting(values, named):
    with pytest.raises(UsageError, match=named):
        Installation(parse_settings(values))


@pytest.mark.parametrize("text", ['{"finance": "m1", "crm": "m2"}', "{finance:m1,crm:m2}"])
def test_table_ids_are_read_with_or_without_quotes(text):
    settings = parse_settings({**NOCODB, "NOCODB_MODULE_TABLES": text})
    assert settings.nocodb.module_tables == {"finance": "m1", "crm": "m2"}


def test_further_accounts_are_numbered():
    values = {"IMAP_HOST": "a", "IMAP_USER": "a", "IMAP2_HOST": "b", "IMAP2_USER": "b"}
    assert [account.host for account in parse_settings(values).accounts()] == ["a", "b"]


def test_the_example_file_has_every_setting_and_sets_none():
    example = ROOT / ".env.example"
    assert sorted(re.findall(r"(?m)^# ([A-Z][A-Z0-9_]+)=", example.read_text())) == sorted(setting_names())
    assert load_settings(example) == load_settings()
