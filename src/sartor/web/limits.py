"""How much the server takes on: it refuses what it cannot finish soon."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sartor.web.failures import Refusal

MEGABYTE = 1_000_000
JSON_BYTES = 2 * MEGABYTE
UPLOAD_BYTES = 200 * MEGABYTE
UPLOADS_AT_ONCE = 16
SILENCE_SECONDS = 30

Result = TypeVar("Result")


@dataclass(slots=True)
class Places:
    """Room for so many requests at once. Only the event loop touches it, so it needs no lock."""

    free: int

    @contextmanager
    def take(self) -> Iterator[None]:
        if self.free == 0:
            message = "The server is busy. Try again in a moment."
            raise Refusal(503, "busy", message, {"Retry-After": "1"})
        self.free -= 1
        try:
            yield
        finally:
            self.free += 1


class Lane:
    """Threads for one kind of work, so that quick requests never queue behind slow ones."""

    def __init__(self, *, threads: int, places: int) -> None:
        self._threads = ThreadPoolExecutor(threads)
        self._places = Places(places)

    async def run(self, work: Callable[[], Result]) -> Result:
        with self._places.take():
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)


@dataclass(frozen=True, slots=True)
class BodyLimits:
    """Middleware that caps bodies as they stream, and how many uploads are held at once.

    Starlette's own cap answers in plain text, and would break the one error shape.
    """

    app: ASGIApp
    upload_paths: tuple[str, ...]
    uploads: Places = field(default_factory=lambda: Places(UPLOADS_AT_ONCE))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        if scope["path"] not in self.upload_paths:
            return await self.app(scope, _capped(scope, receive, JSON_BYTES), send)
        try:
            with self.uploads.take():
                await self.app(scope, _capped(scope, receive, UPLOAD_BYTES), send)
        except Refusal as busy:
            await busy.response()(scope, receive, send)


def _capped(scope: Scope, receive: Receive, limit: int) -> Receive:
    declared = int(Headers(scope=scope).get("content-length", 0))
    received = 0

    def check(size: int) -> None:
        if size > limit:
            raise Refusal(413, "too_large", f"This request may hold up to {limit // MEGABYTE} MB.")

    async def receive_capped() -> Message:
        nonlocal received
        check(declared)
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await receive()
        except TimeoutError:
            raise Refusal(408, "stalled", f"Nothing came for {SILENCE_SECONDS} seconds.") from None
        received += len(message.get("body", b""))
        check(received)
        return message

    return receive_capped
