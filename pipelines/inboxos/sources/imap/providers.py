"""Google's and Microsoft's OAuth, through their own libraries, which are imported only when a token is needed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC
from time import time
from types import SimpleNamespace
from typing import Any, Protocol

from inboxos.errors import ServiceError, TransientError, UsageError
from inboxos.settings import ImapSettings

GOOGLE_TOKEN_URL = "https://oauth2.googleapis.com/token"
GOOGLE_CONSENT_URL = "https://accounts.google.com/o/oauth2/auth"
GOOGLE_SCOPES = ["https://mail.google.com/"]
MICROSOFT_TOKEN_URL = "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token"
MICROSOFT_SCOPES = ["https://outlook.office.com/IMAP.AccessAsUser.All", "offline_access"]
OPEN_THIS = "Open this in a browser on this machine, and allow access:\n"
SIGN_IN_SECONDS = 900
TIMEOUT = 30.0

Tell = Callable[[str], None]


@dataclass(frozen=True, repr=False)
class Grant:
    access_token: str
    refresh_token: str
    expires: float


class GrantRefused(ServiceError):
    """The provider will not give a token."""


class Provider(Protocol):
    def refresh(self, refresh_token: str) -> Grant:
        """A new access token, and the refresh token to use next time."""

    def sign_in(self, tell: Tell) -> str:
        """Tell the user where to consent, wait for that, and return the first refresh token."""


def provider_for(settings: ImapSettings) -> Provider:
    prefix, name = settings.prefix, (settings.oauth_provider or "").lower()
    if name not in ("google", "microsoft"):
        raise UsageError(f"{prefix}OAUTH_PROVIDER must be google or microsoft.")
    if not settings.oauth_client_id:
        raise UsageError(f"{prefix}OAUTH_PROVIDER is set, so {prefix}OAUTH_CLIENT_ID must be set too.")
    if name == "google" and not settings.oauth_client_secret:
        raise UsageError(f"{prefix}OAUTH_PROVIDER is google, so {prefix}OAUTH_CLIENT_SECRET must be set too.")
    if settings.oauth_token_url and not settings.oauth_token_url.lower().startswith("https://"):
        raise UsageError(f"{prefix}OAUTH_TOKEN_URL must start with https://, since tokens travel there.")
    if not re.fullmatch(r"\w[\w.-]*", settings.oauth_tenant or "common"):
        raise UsageError(f"{prefix}OAUTH_TENANT must be the directory's ID or domain name.")
    return _Google(settings) if name == "google" else _Microsoft(settings)


class _Google:
    def __init__(self, settings: ImapSettings) -> None:
        self._settings, self._url = settings, settings.oauth_token_url or GOOGLE_TOKEN_URL
        self._app = {
            "client_id": settings.oauth_client_id,
            "client_secret": settings.oauth_client_secret,
            "token_uri": self._url,
        }

    def refresh(self, refresh_token: str) -> Grant:
        from google.auth.exceptions import RefreshError
        from google.oauth2.credentials import Credentials

        def send(url: str, body: bytes, headers: Mapping[str, str], **_: object) -> SimpleNamespace:
            response = _post(self._settings, url, data=body, headers=headers)
            return SimpleNamespace(status=response.status_code, data=response.content, headers=response.headers)

        credentials = Credentials(None, refresh_token=refresh_token, **self._app)
        try:
            credentials.refresh(send)
        except RefreshError as error:
            raise _refusal(self._settings, error.args[-1] if isinstance(error.args[-1], dict) else {}) from None
        expires = credentials.expiry.replace(tzinfo=UTC).timestamp() if credentials.expiry else 0
        return Grant(credentials.token, credentials.refresh_token, expires)

    def sign_in(self, tell: Tell) -> str:
        """Google allows no device code for mail, so the browser must be able to reach this machine's loopback."""
        from google_auth_oauthlib.flow import InstalledAppFlow, WSGITimeoutError
        from oauthlib.oauth2 import OAuth2Error

        settings = self._settings

        class Flow(InstalledAppFlow):  # type: ignore[misc]
            def authorization_url(self, **options: object) -> Any:
                url, state = super().authorization_url(**options)
                tell(OPEN_THIS + url)
                return url, state

        flow = Flow.from_client_config({"installed": {**self._app, "auth_uri": GOOGLE_CONSENT_URL}}, GOOGLE_SCOPES)
        flow.oauth2session.request = lambda url, data, headers, auth, **_: _post(
            settings, url, data=data, headers=headers, auth=auth
        )
        try:
            credentials = flow.run_local_server(
                host="127.0.0.1",
                port=0,
                open_browser=False,
                authorization_prompt_message=None,
                timeout_seconds=SIGN_IN_SECONDS,
                login_hint=settings.user,
                prompt="consent",  # Without it, a second sign-in gets no refresh token.
            )
        except OAuth2Error as error:
            raise _refusal(settings, {"error": error.error}) from None
        except WSGITimeoutError:
            raise _refusal(settings, {"error": "expired_token"}) from None
        except Warning:  # oauthlib raises this when the user left a permission unticked.
            raise _refusal(settings, {"error": "invalid_scope"}) from None
        return _field(settings, {"refresh_token": credentials.refresh_token}, "refresh_token")


class _Microsoft:
    def __init__(self, settings: ImapSettings) -> None:
        self._settings = settings
        self._url = settings.oauth_token_url or MICROSOFT_TOKEN_URL.format(tenant=settings.oauth_tenant or "common")

    def refresh(self, refresh_token: str) -> Grant:
        answer = self._client().obtain_token_by_refresh_token(refresh_token, scope=MICROSOFT_SCOPES)
        access_token = _field(self._settings, answer, "access_token")
        expires = time() + float(answer.get("expires_in", 0))
        return Grant(access_token, answer.get("refresh_token") or refresh_token, expires)

    def sign_in(self, tell: Tell) -> str:
        from inboxos.sources.imap.redirect import Redirect

        # Not by device code, which Entra ID's security defaults block.
        client = self._client()
        with Redirect() as redirect:
            flow = client.initiate_auth_code_flow(
                MICROSOFT_SCOPES, redirect.uri, response_mode="form_post", login_hint=self._settings.user
            )
            tell(OPEN_THIS + flow["auth_uri"])
            outcome = redirect.wait(flow["state"], SIGN_IN_SECONDS)
        if not outcome:
            raise _refusal(self._settings, {"error": "expired_token"})
        return _field(self._settings, client.obtain_token_by_auth_code_flow(flow, outcome), "refresh_token")

    def _client(self) -> Any:
        # msal's application classes look the endpoints up on every start. The client beneath them is told them.
        from msal.oauth2cli.oauth2 import Client

        consent_url = self._url.rpartition("/")[0] + "/authorize"
        return Client(
            {"token_endpoint": self._url, "authorization_endpoint": consent_url},
            self._settings.oauth_client_id,
            http_client=SimpleNamespace(post=lambda url, **options: _post(self._settings, url, **options)),
        )


def _post(settings: ImapSettings, url: str, **options: Any) -> Any:
    """The libraries send through this, for our timeouts, retries and disregard of ambient proxies."""
    from inboxos.web import WebService

    service = WebService("The token server", url, setting=f"{settings.prefix}OAUTH_TOKEN_URL", timeout=TIMEOUT)
    try:
        response = service.request("POST", "", **options)
    except TransientError as error:  # It has had its retries. The IMAP login around it is not to repeat them.
        raise ServiceError(str(error)) from None
    if not isinstance(service.json(response), dict):
        raise _refusal(settings, {})
    return response


def _field(settings: ImapSettings, answer: Mapping[str, Any], name: str) -> str:
    if not answer.get(name):
        raise _refusal(settings, answer)
    return str(answer[name])


def _refusal(settings: ImapSettings, answer: Mapping[str, Any]) -> GrantRefused:
    """The provider's description can name the user, so only its codes are passed on."""
    codes = [str(answer.get("error", "")), *re.findall(r"AADSTS\d+", str(answer.get("error_description")))[:1]]
    cause = ", ".join(code for code in codes if re.fullmatch(r"\w{1,40}", code)) or "no reason given"
    prefix = settings.prefix
    return GrantRefused(
        f"OAuth for {settings.host} gave no token ({cause}). "
        + (
            f"Check {prefix}OAUTH_CLIENT_ID and the other {prefix}OAUTH_ settings."
            if codes[0] in ("invalid_client", "unauthorized_client", "invalid_request")
            else f"Run `inboxos login`, allow access to mail, and use the new {prefix}OAUTH_REFRESH_TOKEN."
        )
    )
