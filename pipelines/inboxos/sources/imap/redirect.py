"""Where the browser comes back to after Microsoft's sign-in. In a container, msal's own listens on every address."""

from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from time import monotonic
from urllib.parse import parse_qsl


class Redirect(TCPServer):
    timeout = 1

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Page)
        self.uri = f"http://localhost:{self.server_address[1]}"  # Entra ID takes any port for this name.
        self.form: dict[str, str] = {}

    def wait(self, state: str, seconds: float) -> dict[str, str] | None:
        """The form of the visit that ends this sign-in, or None if none comes in time."""
        deadline = monotonic() + seconds
        while monotonic() < deadline:
            self.handle_request()
            if self.form.get("state") == state and self.form.keys() & {"code", "error"}:
                return self.form
        return None


class _Page(BaseHTTPRequestHandler):
    server: Redirect
    timeout = 2  # Browsers open spare connections and send nothing on them.

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.form = dict(parse_qsl(body.decode(errors="replace")))
        self.send_response(200)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(b"Close this page, and go back to the terminal.")

    def log_message(self, *_: object) -> None:
        """The terminal is the user's."""
