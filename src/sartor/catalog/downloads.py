"""Fetching a feed's images, without letting the feed reach into the user's own network."""

import socket
import time
from collections import Counter
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx

from sartor.errors import PhotoError

MAX_DOWNLOAD_BYTES = 50_000_000
MAX_REDIRECTS = 5
WAIT_SECONDS = 10.0
"""For a connection, and for each next piece of an answer."""
DEADLINE_SECONDS = 60.0
"""For one whole attempt."""
PAUSES = (0.5, 2.0)
"""Before the second and the third attempt."""

_PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504}
_LONGEST_PAUSE = 30
_FAILURES_IN_A_ROW = 20
_NAT64 = IPv6Network("64:ff9b::/96")


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """Whether an address is on the open internet, as is any IPv4 address wrapped inside it."""
    if isinstance(address, IPv6Address):
        wrapped = address.ipv4_mapped or address.sixtofour
        if address in _NAT64:
            wrapped = IPv4Address(int(address) & 0xFFFFFFFF)
        if wrapped is not None:
            return is_public(wrapped)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


class _RefusedError(Exception):
    """Another attempt would end the same way."""


class _PassingError(Exception):
    """The server may do better in a moment."""

    def __init__(self, reason: str, pause: float = 0) -> None:
        super().__init__(reason)
        self.pause = pause


class Downloader:
    """Fetches images for any number of threads."""

    def __init__(self, *, allow_private: bool = False) -> None:
        self._client = httpx.Client(
            transport=_CheckingTransport(allow_private=allow_private),
            timeout=WAIT_SECONDS,
            # Photos do not compress, and an inflated answer could outgrow the cap unseen.
            headers={"Accept-Encoding": "identity", "User-Agent": "sartor"},
            trust_env=False,
        )
        self._failures: Counter[bytes] = Counter()

    def close(self) -> None:
        self._client.close()

    def fetch(self, url: str) -> bytes:
        """The content at a URL, or a `PhotoError` that says why not."""
        try:
            return self._persist(self._client.build_request("GET", url))
        except (_RefusedError, _PassingError, httpx.InvalidURL, UnicodeError) as error:
            raise PhotoError(f"Cannot download {url}: {str(error).rstrip('.')}.") from error

    def _persist(self, request: httpx.Request) -> bytes:
        host = request.url.netloc
        if self._failures[host] >= _FAILURES_IN_A_ROW:
            # Waiting out every URL of a silent host would take days for a large feed.
            raise _RefusedError("its host has stopped answering. Index again later")
        pauses = iter(PAUSES)
        while True:
            try:
                content = self._attempt(request)
            except (_PassingError, httpx.RequestError) as error:
                if (pause := next(pauses, None)) is None:
                    self._failures[host] += isinstance(error, httpx.RequestError)
                    raise _PassingError(str(error) or type(error).__name__) from error
                time.sleep(max(pause, getattr(error, "pause", 0)))
            else:
                self._failures[host] = 0
                return content

    def _attempt(self, request: httpx.Request) -> bytes:
        deadline = time.monotonic() + DEADLINE_SECONDS
        # httpx would follow redirects itself, but it reads their bodies without a limit.
        for _ in range(MAX_REDIRECTS + 1):
            response = self._client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return _read(response, deadline)
                request = response.next_request
            finally:
                response.close()
        raise _RefusedError(f"it redirects more than {MAX_REDIRECTS} times")


def _read(response: httpx.Response, deadline: float) -> bytes:
    if not response.is_success:
        reason = f"the server answered {response.status_code}"
        if response.status_code not in _PASSING_STATUSES:
            raise _RefusedError(reason)
        asked = response.headers.get("Retry-After", "")
        raise _PassingError(reason, min(float(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0)
    too_large = _RefusedError(f"it is larger than the limit of {MAX_DOWNLOAD_BYTES // 10**6} MB")
    if int(response.headers.get("Content-Length", 0)) > MAX_DOWNLOAD_BYTES:
        raise too_large
    content = bytearray()
    for piece in response.iter_raw():
        content += piece
        if len(content) > MAX_DOWNLOAD_BYTES:
            raise too_large
        if time.monotonic() > deadline:
            raise _RefusedError(f"it took more than {DEADLINE_SECONDS:g} seconds")
    return bytes(content)


class _CheckingTransport(httpx.BaseTransport):
    """Resolves each request's host itself, and connects to the very address that it checked.

    A second look-up could give another answer, which is how DNS rebinding gets past a check.
    """

    def __init__(self, *, allow_private: bool) -> None:
        self._allow_private = allow_private
        self._tls = httpx.create_ssl_context()
        # One pool a host: hosts that share an address must not share a TLS session.
        self._pools: dict[str, httpx.HTTPTransport] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        # The resolver would wrap a port that is too large round to another.
        if request.url.scheme not in ("http", "https") or not 0 < (request.url.port or 1) < 2**16:
            raise _RefusedError("it leads to something other than a valid http or https URL")
        host = request.url.raw_host.decode("ascii")
        *others, last = self._addresses(host)
        for address in others:
            try:
                return self._send(request, host, address)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return self._send(request, host, last)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _addresses(self, host: str) -> list[str]:
        try:
            answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except socket.gaierror as error:
            raise httpx.ConnectError(f"the host {host!r} was not found") from error
        addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
        for address in addresses:
            if not (self._allow_private or is_public(ip_address(address))):
                raise _RefusedError(
                    f"it leads to the private address {address}. If that server is yours, "
                    "index with --allow-private"
                )
        return addresses

    def _send(self, request: httpx.Request, host: str, address: str) -> httpx.Response:
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            extensions={**request.extensions, "sni_hostname": host},
        )
        pool = self._pools.setdefault(host, httpx.HTTPTransport(verify=self._tls))
        return pool.handle_request(pinned)
