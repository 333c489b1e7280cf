"""`sartor serve`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import sartor
from sartor.cli.console import ModelOption, progress_bars, tell


def serve(
    catalog: Annotated[
        Path | None,
        typer.Argument(metavar="[CATALOG]", help="A catalogue folder; otherwise your own closet."),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="Any but loopback needs a token.")] = "127.0.0.1",
    model: ModelOption = None,
    token: Annotated[
        str | None, typer.Option(envvar="SARTOR_TOKEN", help="Serve only those who send this.")
    ] = None,
) -> None:
    """Start the web page and the HTTP API."""
    with ExitStack() as starting:
        progress = starting.enter_context(progress_bars())

        def ready(address: str) -> None:
            starting.close()
            tell(f"Sartor is at {address}, and its API at {address}/docs. Ctrl+C stops it.")

        sartor.serve(
            catalog, port=port, host=host, model=model, token=token, ready=ready, progress=progress
        )
