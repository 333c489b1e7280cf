import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real photos and outfits."""
    folder = os.environ.get("SARTOR_DATA")
    if not folder:
        pytest.skip("SARTOR_DATA does not name the folder of real photos")
    return Path(folder)


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command line; gives the exit status, standard output and standard error."""
    from sartor.cli.main import main

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["sartor", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run
