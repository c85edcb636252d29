"""An OAuth token server on loopback, after RFC 6749, 7636 and 7662."""

import base64
import hashlib
import json
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import requests

CLIENT_ID = "test-client"


class FakeTokens(ThreadingHTTPServer):
    """With `rotates`, each refresh token works once. Without a TLS context it serves Dovecot's introspection."""

    def __init__(self, context=None, access=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if context:
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if context else 'http'}://127.0.0.1:{self.server_port}"
        self.access = {} if access is None else access  # Token to user.
        self.refresh, self.requests, self.next_answers = {}, [], []
        self.rotates, self.lifetime, self.consenting_user, self.challenge = False, 3600, None, None

    def env(self, provider, user=None):
        """An account's settings: after `inboxos login` when there is a user, else before it."""
        return {
            "IMAP_PASSWORD": "",
            "IMAP_OAUTH_PROVIDER": provider,
            "IMAP_OAUTH_CLIENT_ID": CLIENT_ID,
            "IMAP_OAUTH_CLIENT_SECRET": "test-secret" if provider == "google" else "",
            "IMAP_OAUTH_TOKEN_URL": f"{self.url}/token",
            "IMAP_OAUTH_REFRESH_TOKEN": _issue(self.refresh, user) if user else "",
        }

    def consent(self, url):
        """Do what a browser ends up doing with a consent URL, without opening it: call the loopback redirect."""
        asked = dict(parse_qsl(urlsplit(url).query))
        redirect = asked["redirect_uri"].replace("//localhost:", "//127.0.0.1:")
        assert urlsplit(redirect).hostname == "127.0.0.1"
        self.challenge = asked["code_challenge"]
        outcome = {"code": "good-code"} if self.consenting_user else {"error": "access_denied"}
        with requests.Session() as browser:
            browser.trust_env = False
            if asked.get("response_mode") == "form_post":
                browser.post(redirect, data={"state": asked["state"], **outcome}, timeout=30)
            else:
                browser.get(redirect, params={"state": asked["state"], **outcome}, timeout=30)

    def answer(self, path, form):
        self.requests.append((path, form))
        if self.next_answers:
            return self.next_answers.pop(0)
        if path == "/introspect":
            user = self.access.get(form.get("token"))
            return 200, {"active": bool(user), "email": user or ""}
        if form.get("client_id", CLIENT_ID) != CLIENT_ID:
            return 401, {"error": "invalid_client"}
        user, first = self._owner(form), form["grant_type"] != "refresh_token"
        if not user:
            return 400, {"error": "invalid_grant", "error_description": "AADSTS70008: Ask robin@studio.example."}
        grant = {"access_token": _issue(self.access, user), "token_type": "Bearer", "expires_in": self.lifetime}
        return 200, grant | ({"refresh_token": _issue(self.refresh, user)} if first or self.rotates else {})

    def _owner(self, form):
        if form["grant_type"] == "refresh_token":
            return (self.refresh.pop if self.rotates else self.refresh.get)(form["refresh_token"], None)
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        return self.consenting_user if (form["code"], proof.decode()) == ("good-code", self.challenge) else None


def _issue(tokens, user):
    token = secrets.token_urlsafe(24)
    tokens[token] = user
    return token


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        status, answer = self.server.answer(self.path, form)
        body = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
