"""Who may talk to the server, and what a browser may do with its answers."""

from base64 import b64decode
from dataclasses import dataclass
from functools import lru_cache
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sartor.web.failures import Refusal

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"cache-control": b"private, no-cache",
    b"content-security-policy": _POLICY,
    b"cross-origin-resource-policy": b"same-origin",
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
}


@dataclass(frozen=True, slots=True)
class Guard:
    """Middleware that admits the token's holder or, with no token, this machine alone."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list((_HEADERS | dict(message["headers"])).items())
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal.response() if refusal else self.app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        # A site can point its own name at this machine, but cannot know a token.
        if self.token is None and not _names_loopback(headers.get("host", "")):
            message = "Without a token this server answers only as localhost."
            return Refusal(403, "foreign_host", message)
        if self.token and scope["path"] != "/health" and not _holds(headers, self.token):
            message = "Send the token as 'Authorization: Bearer TOKEN', or as the password."
            return Refusal(
                401, "needs_token", message, {"WWW-Authenticate": 'Basic realm="Sartor"'}
            )
        if scope["method"] not in ("GET", "HEAD") and _is_cross_site(headers):
            return Refusal(403, "cross_site", "A page of another site may not call this server.")
        return None


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


@lru_cache(maxsize=16)
def _names_loopback(authority: str) -> bool:
    try:
        return "@" not in authority and is_loopback(urlsplit(f"//{authority}").hostname or "")
    except ValueError:
        return False


def _holds(headers: Headers, token: str) -> bool:
    """Programs send a bearer token; a browser asks its user and sends it as a password."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    given = value.encode("latin-1")
    if scheme.lower() == "basic":
        try:
            given = b64decode(given).partition(b":")[2]
        except ValueError:
            return False
    return compare_digest(given, token.encode())


def _is_cross_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to secure origins, and Origin to all. Programs send neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
