"""Serving the web pages and the HTTP API."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from platformdirs import user_data_path

from sartor.api.resolving import CatalogSource
from sartor.catalog.store import Catalog
from sartor.errors import SartorError
from sartor.graders.loading import ModelSource, load_model
from sartor.progress import Progress, silent
from sartor.styling.wardrobe import Wardrobe
from sartor.web.app import create_app
from sartor.web.guards import is_loopback

_TOKEN = re.compile(r"[!-~]{16,}")
_MAKE_TOKEN = "python -c 'import secrets; print(secrets.token_urlsafe())' makes one."


def serve(
    catalog: CatalogSource | None = None,
    *,
    port: int = 8000,
    host: str = "127.0.0.1",
    model: ModelSource = None,
    token: str | None = None,
    ready: Callable[[str], None] = lambda address: None,
    progress: Progress = silent,
) -> None:
    """Serve a catalogue, or the closet in the user's data folder, until interrupted.

    A `host` other than loopback needs a `token`. Port 0 takes any free port. `ready` is given the
    server's address once it accepts connections.
    """
    _check_exposure(host, token)
    grader = load_model(model)
    if catalog is None:
        catalog = Catalog(user_data_path("sartor", appauthor=False) / "closet", create=True)
    store = Catalog.of(catalog)
    config = uvicorn.Config(
        create_app(store, grader, token=token),
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=10,
    )
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        # Computes any missing features and encodes the items, so that no request waits for that.
        Wardrobe(store, grader, progress=progress)
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])


def _check_exposure(host: str, token: str | None) -> None:
    """Refuse to open the catalogue to a network without a token that is hard to guess."""
    if token is None and not is_loopback(host):
        raise SartorError(
            f"Serving on {host!r} would let other machines read and change the catalogue, so it "
            f"needs a token in SARTOR_TOKEN or --token. {_MAKE_TOKEN}"
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise SartorError(f"A token is 16 or more ASCII characters, without spaces. {_MAKE_TOKEN}")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SartorError(
            f"Cannot listen on port {port} of {host}: {error}. Choose another with --port."
        ) from error
