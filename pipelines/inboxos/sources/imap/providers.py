from dataclasses import dataclass

from inboxos.errors import ServiceError, UsageError


@dataclass(frozen=True, repr=False)
class Grant:
    access_token: str
    refresh_token: str
    expires: float


class GrantRefused(ServiceError):
    """The provider no longer takes this refresh token."""


def provider_for(settings):
    raise UsageError("OAuth is not available yet. Use a password.")
