"""What every request must pass, and the headers on every response."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1 << 16
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Site:
    """The address that the server answers to."""

    url: str
    """Scheme, host and port, as in the links."""
    any_address: bool = False
    """It listens on every interface, so any numeric address may be its own."""

    def answers_to(self, host: str) -> bool:
        """Another name may be one that a hostile site has pointed at this machine."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in (*_LOOPBACK, urlsplit(self.url).hostname):
                return True
            ipaddress.ip_address(name)
        except ValueError:
            return False
        return self.any_address


class Guard:
    """Refuses requests from other sites, and adds the security headers."""

    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        fault = self._fault(scope["method"], Headers(scope=scope)) if "method" in scope else None
        app = PlainTextResponse(fault[1], fault[0]) if fault else self._app
        await app(scope, receive, with_headers)

    def _fault(self, method: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        if not self._site.answers_to(host):
            return 400, "This server does not answer to that name. See its --public-url."
        own = (None, f"http://{host}", f"https://{host}", self._site.url)
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("origin") not in own or (foreign and not followed_link):
            return 403, "Requests from other sites are refused."
        if method in ("GET", "HEAD"):
            return None
        if headers.get("content-type", "").partition(";")[0] != "application/json":
            return 415, "Send JSON."
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY_BYTES:
            return 413, f"Send a Content-Length of at most {MAX_BODY_BYTES} bytes."
        return None
