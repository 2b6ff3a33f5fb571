"""The socket, and the server on it."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import uvicorn
from starlette.types import ASGIApp

from campaign.core.problems import quoted, refusal
from campaign.web.guard import Site


class Listener:
    """Bound at once, so that a link works as soon as it is printed."""

    def __init__(self, host: str, port: int, public_url: str | None = None) -> None:
        public = public_url and _checked(public_url)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=1024)
        except (OSError, UnicodeError, TypeError) as error:
            cause = f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
            raise refusal("listen", cause, "Choose another `--port` or `--host`.") from None
        # Accepted sockets inherit this. Without it a reply's body waits 40 ms behind its head.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_loopback = address.is_loopback
        name = socket.gethostname() if address.is_unspecified else host
        own = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        self.site = Site(public or own, any_address=address.is_unspecified)

    def serve(self, app: ASGIApp) -> None:
        # No access log: each path holds a secret.
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=5,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([self._socket])

    def close(self) -> None:
        self._socket.close()


def _checked(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc.lower()}"
    remedy = "Write it as https://judging.example.org, with no path."
    raise refusal("listen", f"{quoted(url)} is not the address of a site", remedy)
