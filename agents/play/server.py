"""Serves a session to a browser on the same machine."""

import json
import re
import secrets
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any

from jpenv import InputError, OptionError
from jpenv.drawing import animation

from . import messages
from .session import PlaySession, RequestRefusedError

_LOOPBACK = "127.0.0.1"
# Any port, because an SSH tunnel may change it.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_MOST_BYTES = 4096
_PAGE = Path(__file__).parent / "page"
_KINDS = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FILES = {
    "/" + path.name.removeprefix("index.html"): path for path in _PAGE.iterdir() if path.suffix in _KINDS
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PlayServer(ThreadingHTTPServer):
    # On Windows, this would let two servers take the same port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, session: PlaySession, port: int = 0) -> None:
        self.session = session
        self.lock = threading.Lock()
        # Other users of the machine can reach the port, but do not know this part of the address.
        self.token = secrets.token_urlsafe(24)
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except (OSError, OverflowError) as fault:
            raise OptionError(
                f"--port {port} cannot be used ({fault}); leave it out to get a free one"
            ) from None

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/{self.token}/"

    def server_bind(self) -> None:
        # HTTPServer's own would ask a name server what this machine is called.
        TCPServer.server_bind(self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A reload drops the connection of an answer that is under way.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PlayServer
    timeout = 30

    def do_GET(self) -> None:
        path = self._route
        readers = {"/state": self._state, "/rules": messages.rules}
        # A link may lead here from elsewhere, such as from a notebook. The page itself tells nothing.
        if not self._is_own_page(linked=path == "/"):
            return
        if path in _FILES:
            self._send(HTTPStatus.OK, _KINDS[_FILES[path].suffix], _FILES[path].read_bytes())
        elif path in readers:
            with self.server.lock:
                answer = {path[1:]: readers[path](self.server.session)}
            self._send_json(HTTPStatus.OK, answer)
        elif path in ("/replay.json", "/replay.html"):
            self._send_replay(Path(path).suffix)
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        kind = self._route[1:]
        length = self.headers.get("Content-Length", "")
        fits = re.fullmatch("[0-9]{1,9}", length) and int(length) <= _MOST_BYTES
        # Read before any refusal: closing with unread data would reset the connection.
        body = self.rfile.read(int(length)) if fits else None
        if not self._is_own_page():
            return
        if kind not in messages.REQUESTS:
            self._refuse(HTTPStatus.NOT_FOUND, f"no such request; valid: {', '.join(messages.REQUESTS)}")
        elif self.headers.get_content_type() != "application/json":
            # No other site can send this type without asking first, and no one is given leave.
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send the request as application/json")
        elif body is None:
            self._refuse(HTTPStatus.BAD_REQUEST, f"give a Content-Length of at most {_MOST_BYTES}")
        else:
            self._handle_request(kind, body)

    def _handle_request(self, kind: str, body: bytes) -> None:
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(HTTPStatus.BAD_REQUEST, "the request is not valid JSON")
            return
        with self.server.lock:
            try:
                status = HTTPStatus.OK
                answer = messages.handle_request(self.server.session, kind, data, self._is_narrow)
            except InputError as fault:
                status = (
                    HTTPStatus.CONFLICT if isinstance(fault, RequestRefusedError) else HTTPStatus.BAD_REQUEST
                )
                answer = {"error": str(fault)}
            answer["state"] = self._state(self.server.session)
        self._send_json(status, answer)

    @property
    def _route(self) -> str:
        """The path behind the token."""
        return "/" + self.path.partition("?")[0][1:].partition("/")[2]

    @property
    def _is_narrow(self) -> bool:
        return self.path.partition("?")[2] == "narrow"

    def _state(self, session: PlaySession) -> dict[str, Any]:
        return messages.state(session, self._is_narrow)

    def _send_replay(self, suffix: str) -> None:
        try:
            with self.server.lock:
                replay = self.server.session.replay()
        except RequestRefusedError as fault:
            self._refuse(HTTPStatus.CONFLICT, str(fault))
            return
        content = json.dumps(replay.to_dict()) + "\n" if suffix == ".json" else animation.page(replay)
        download = {"Content-Disposition": f'attachment; filename="{replay.game.name}-replay{suffix}"'}
        self._send(HTTPStatus.OK, "application/octet-stream", content.encode(), download)

    def _is_own_page(self, linked: bool = False) -> bool:
        """Refuses whoever lacks the token, and other sites, also one whose name points at this machine."""
        start = f"/{self.server.token}/".encode()
        has_token = secrets.compare_digest(self.path.encode()[: len(start)], start)
        host = self.headers.get("Host", "")
        same_origin = self.headers.get("Origin") in (None, f"http://{host}")
        same_site = linked or self.headers.get("Sec-Fetch-Site") in (None, "same-origin", "none")
        if has_token and _OWN_HOST.fullmatch(host) and same_origin and same_site:
            return True
        self._refuse(HTTPStatus.FORBIDDEN, "open the whole address that jpenv play printed")
        return False

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send_json(status, {"error": reason})

    def _send_json(self, status: HTTPStatus, answer: dict[str, Any]) -> None:
        self._send(status, "application/json", json.dumps(answer).encode())

    def _send(
        self, status: HTTPStatus, kind: str, content: bytes, more: dict[str, str] | None = None
    ) -> None:
        self.send_response(status)
        headers = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(content))}
        for name, value in {**headers, **_HEADERS, **(more or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps the terminal for what matters."""
