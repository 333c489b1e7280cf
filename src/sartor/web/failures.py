"""The one shape of every error: `{"error": {"code": ..., "message": ...}}`."""

import json
import logging
import re
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from sartor.errors import PhotoError, SartorError, SetupError, UnknownItemError

_ABSOLUTE_PATH = re.compile(r"(?<![\w./:])(?:[A-Za-z]:\\|/)[^\s'\"]*[\w/]")
_KINDS = (
    (UnknownItemError, 404, "unknown_item"),
    (PhotoError, 422, "bad_photo"),
    (SartorError, 422, "cannot_do"),
)


class Refusal(HTTPException):
    """A request that the server turns away. FastAPI lets it through while it reads a body."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, message, headers)
        self.code = code

    def response(self) -> Response:
        body = json.dumps({"error": {"code": self.code, "message": self.detail}})
        return Response(body, self.status_code, self.headers, media_type="application/json")


def answer_errors(app: FastAPI, folder: Path) -> None:
    """Make `app` answer every exception in the one shape."""

    async def answer(request: Request, error: Exception) -> Response:
        if _is_servers_fault(error):
            logging.getLogger("uvicorn.error").error("%s (%s)", error, error.__cause__)
        return _as_refusal(error, folder).response()

    for kind in (HTTPException, RequestValidationError, SartorError, Exception):
        app.add_exception_handler(kind, answer)


def _is_servers_fault(error: Exception) -> bool:
    """Whether the disk, the database or the hub failed."""
    if isinstance(error, HTTPException):
        return isinstance(error.__cause__, OSError)  # An upload found no room to wait in.
    return isinstance(error, SetupError)


def _as_refusal(error: Exception, folder: Path) -> Refusal:
    """What a client may know of an exception. `folder` is the catalogue's."""
    if isinstance(error, Refusal):
        return error
    if _is_servers_fault(error):
        cause = error if isinstance(error, SartorError) else error.__cause__
        return Refusal(503, "unavailable", without_paths(str(cause), folder))
    if isinstance(error, HTTPException):
        code = HTTPStatus(error.status_code).name.lower()
        return Refusal(error.status_code, code, error.detail, error.headers)
    if isinstance(error, RequestValidationError) and isinstance(error.body, bytes):
        return Refusal(422, "bad_request", "Send JSON with 'Content-Type: application/json'.")
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}." for one in error.errors()[:5])
        return Refusal(422, "bad_request", " ".join(faults))
    for kind, status, code in _KINDS:
        if isinstance(error, kind):
            return Refusal(status, code, without_paths(str(error), folder))
    return Refusal(500, "server_error", "The server failed. Its log has the cause.")


def without_paths(message: str, folder: Path) -> str:
    """Messages are written for the command line, so some name a folder on the server."""
    return _ABSOLUTE_PATH.sub("[path]", message.replace(str(folder), "/folder"))
