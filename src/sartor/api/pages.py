"""Where an HTML page may be written."""

from os import PathLike
from pathlib import Path

from sartor.errors import SartorError


def check_page_path(path: str | PathLike[str]) -> None:
    """Refuse any other kind of file: `--html shirt.jpg`, meant as a flag, would destroy a photo."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise SartorError(f"--html takes the name of a page, such as page.html, not {path}.")


def write_page(path: str | PathLike[str], page: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(page, encoding="utf-8")
