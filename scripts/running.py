"""A real server and a real browser, for the tests, the benchmark and the README's picture."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser

SARTOR = (sys.executable, "-c", "from sartor.cli.main import main; main()")

_KEEP_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
)


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[str]


@contextmanager
def running_server(
    *arguments: object, sartor: Sequence[object] = SARTOR, **variables: str
) -> Iterator[Server]:
    """`sartor serve` on a free port of loopback, with these environment variables."""
    command = [*map(str, (*sartor, "serve", *arguments)), "--port", "0"]
    inherited = {name: value for name, value in os.environ.items() if name != "SARTOR_TOKEN"}
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=inherited | variables
    )
    assert process.stderr is not None
    try:
        said = ""
        while not (address := re.search(r"http://[\d.:]+", said)):
            if not (line := process.stderr.readline()):
                raise RuntimeError(f"The server did not start: {said}")
            said += line
        # Its log is passed on, or a full pipe would stop the server.
        threading.Thread(target=sys.stderr.writelines, args=[process.stderr], daemon=True).start()
        yield Server(address[0], process)
    finally:
        process.terminate()
        process.wait()


@contextmanager
def running_chromium() -> Iterator["Browser"]:
    """The Chromium on PATH or, without one, Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", *_KEEP_OFFLINE]
        ) as browser:
            yield browser
