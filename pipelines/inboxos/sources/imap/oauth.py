"""An account's OAuth tokens: renewed when they expire, and kept sealed in the State when the provider rotates them."""

import base64
import hmac
import json
from contextlib import suppress
from dataclasses import asdict
from time import time
from typing import TYPE_CHECKING

from inboxos.errors import UsageError
from inboxos.settings import ImapSettings
from inboxos.sources.base import State
from inboxos.sources.imap.providers import Grant, GrantRefused, provider_for

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

MARGIN = 60.0  # A token with fewer seconds left is not worth a login.


def uses_oauth(settings: ImapSettings) -> bool:
    return any(value for name, value in vars(settings).items() if name.startswith("oauth_"))


class Tokens:
    def __init__(self, settings: ImapSettings, state: State, folder: str) -> None:
        self._provider, self._state = provider_for(settings), state
        if not settings.oauth_refresh_token:
            raise UsageError(f"{settings.prefix}OAUTH_REFRESH_TOKEN is not set. Run `inboxos login` to get one.")
        self._first = settings.oauth_refresh_token
        # Each login has its own file, so that two machines with different logins do not overwrite each other's.
        self._name = f"{folder}/token-{self._derived('name').hex()[:16]}"
        self._grant: Grant | None = None

    def access(self) -> str:
        self._grant = self._grant or self._kept()
        return self._grant.access_token if self._grant and self._grant.expires - MARGIN > time() else self.renewed()

    def renewed(self) -> str:
        kept = self._kept()  # Read again: another run may have rotated it.
        newest = kept.refresh_token if kept else self._first
        try:
            self._grant = self._provider.refresh(newest)
        except GrantRefused:
            if newest == self._first:
                raise
            self._grant = self._provider.refresh(self._first)
        if self._grant.refresh_token != newest:
            self._state.put(self._name, self._seal().encrypt(json.dumps(asdict(self._grant)).encode()))
        return self._grant.access_token

    def _kept(self) -> Grant | None:
        if sealed := self._state.get(self._name):
            from cryptography.fernet import InvalidToken

            with suppress(InvalidToken):
                return Grant(**json.loads(self._seal().decrypt(sealed)))
        return None

    def _seal(self) -> "Fernet":
        from cryptography.fernet import Fernet

        return Fernet(base64.urlsafe_b64encode(self._derived("key")))

    def _derived(self, purpose: str) -> bytes:
        """A refresh token is long and random, so it needs no stretching."""
        return hmac.digest(self._first.encode(), f"inboxos imap token {purpose}".encode(), "sha256")
