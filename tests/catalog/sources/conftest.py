import pytest

from sartor.catalog.manifest import Manifest
from sartor.catalog.sources.formats import open_source
from sartor.progress import silent


class Read(dict):
    """A source's entries by id, with the counts of what was passed over."""

    def __init__(self, path):
        manifest = Manifest(open_source(path), silent)
        super().__init__((entry.ids[0], entry) for entry in manifest.entries)
        self.passed_over = manifest.passed_over


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Reads a path, or a file's content."""
    return lambda source: Read(write(source) if isinstance(source, str | bytes) else source)
