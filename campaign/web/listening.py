"""The socket, and the server on it."""

import errno
import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import uvicorn
from starlette.types import ASGIApp

from campaign import InputError, Problem
from campaign.render.words import quoted
from campaign.web.guard import Site

_USUAL_PORTS = {"http": 80, "https": 443}


class PortTakenError(InputError):
    """Something listens there already, perhaps a server of the same ledger."""


class Listener:
    """Bound at once, so that a link works as soon as it is printed."""

    def __init__(self, host: str, port: int, public_url: str | None = None) -> None:
        public_url = public_url and _checked(public_url)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family, backlog=1024)
        except (OSError, UnicodeError, TypeError) as error:
            cause = f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
            problem = Problem("listen", cause, "Choose another `--port` or `--host`.")
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise PortTakenError(problem) from None
            raise InputError(problem) from None
        # Accepted sockets inherit this. Without it a reply's body waits 40 ms behind its head.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.is_loopback = address.is_loopback
        self.site = Site(site_url(host, port, public_url), any_address=address.is_unspecified)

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


def site_url(host: str, port: int, public_url: str | None) -> str:
    """What every link starts with."""
    if public_url:
        return _checked(public_url)
    return _origin("http", socket.gethostname() if host in ("", "0.0.0.0", "::") else host, port)


def _checked(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        bare = parts.path in ("", "/") and not (parts.username or parts.query or parts.fragment)
        if parts.scheme in _USUAL_PORTS and parts.hostname and bare:
            return _origin(parts.scheme, parts.hostname.encode("idna").decode(), parts.port)
    remedy = "Write it as https://judging.example.org, with no path."
    raise InputError(Problem("listen", f"{quoted(url)} is not the address of a site", remedy))


def _origin(scheme: str, host: str, port: int | None) -> str:
    """As a browser writes it in its requests, which is without the scheme's usual port."""
    name = f"[{host}]" if ":" in host else host
    if port in (None, _USUAL_PORTS[scheme]):
        return f"{scheme}://{name}"
    return f"{scheme}://{name}:{port}"
