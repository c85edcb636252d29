"""Get an account's first OAuth refresh token, and save it with the settings."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import dotenv

from inboxos.errors import UsageError
from inboxos.reporting import Finding
from inboxos.settings import ImapSettings, Settings
from inboxos.sources.base import State
from inboxos.sources.imap.account import Account
from inboxos.sources.imap.oauth import uses_oauth
from inboxos.sources.imap.providers import provider_for


def login(
    settings: Settings, state: State, *, save_to: Path, tell: Callable[[str], None], account: str | None = None
) -> list[Finding]:
    """Have the user consent, save the token in the settings file, and try it. The token is never shown."""
    chosen = _choose(settings.accounts(), account)
    provider, setting = provider_for(chosen), f"{chosen.prefix}OAUTH_REFRESH_TOKEN"
    _save(save_to, {})  # Before the user goes to any trouble.
    token = provider.sign_in(tell)
    _save(save_to, {setting: token})
    tell(f"Saved {setting} in {save_to}. Runners elsewhere need it as a secret.")
    if os.environ.get(setting):
        tell(f"{setting} is also set in the environment, which wins over the file. Unset it or replace it there.")
    return Account(replace(chosen, oauth_refresh_token=token), state).check()


def _choose(accounts: list[ImapSettings], name: str | None) -> ImapSettings:
    by_name = {account.prefix.rstrip("_"): account for account in accounts}
    names = [name.upper().rstrip("_")] if name else [each for each in by_name if uses_oauth(by_name[each])]
    if not names:
        raise UsageError(
            "No account uses OAuth. Set IMAP_HOST, IMAP_USER, IMAP_OAUTH_PROVIDER (google or microsoft) and "
            "IMAP_OAUTH_CLIENT_ID first. An account with a password needs no `inboxos login`."
        )
    if len(names) > 1:
        raise UsageError(f"Several accounts use OAuth. Name one: `inboxos login {'` or `inboxos login '.join(names)}`.")
    if names[0] not in by_name:
        raise UsageError(f"Name the account by its settings' prefix, one of: {', '.join(by_name) or 'none is set'}.")
    return by_name[names[0]]


def _save(path: Path, values: dict[str, str]) -> None:
    try:
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not a plain file. Name a settings file with --env-file.")
        path.touch(mode=0o600)
        path.read_text("utf-8")
        path.chmod(0o600)
        for name, value in values.items():
            dotenv.set_key(path.resolve(), name, value, quote_mode="never")
    except OSError as error:
        raise UsageError(f"{path} could not be written: {error.strerror}. Name another with --env-file.") from None
    except UnicodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
