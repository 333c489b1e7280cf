"""Errors that a user can put right."""

from importlib.util import find_spec


class SartorError(Exception):
    """A problem with the input or the set-up. Its message names the cause and the remedy."""


class PhotoError(SartorError):
    """One photo cannot be used. A batch notes it and goes on."""


class SetupError(SartorError):
    """The fault is the machine's, such as a full disk or no connection, and not the input's."""


class UnknownItemError(SartorError):
    """An id is not in the catalogue."""


def require_extra(extra: str, module: str, *, purpose: str) -> None:
    """Say how to install an extra, unless `module`, which it brings, is there."""
    if find_spec(module) is None:
        raise SartorError(
            f"{purpose} needs the '{extra}' extra. In Sartor's folder, run: "
            f"pip install '.[{extra}]'"
        )
