"""Real processes, really killed."""

import subprocess
import sys

from sartor.api.cataloging import index, items
from sartor.catalog.store import Catalog
from sartor.outfit import Part
from sartor.vision.recipes import edges_recipe

INDEX = """
import sys, sartor
from sartor.catalog import indexing
from sartor.catalog.ledger import Ledger
from sartor.vision.recipes import edges_recipe

put = Ledger.put
def put_and_pause(ledger, record):
    item = put(ledger, record)
    if len(sartor.Catalog(sys.argv[2])):
        print("inside a later transaction", flush=True)
        input()
    return item

Ledger.put = put_and_pause
indexing.in_batches = lambda outcomes: ([outcome] for outcome in outcomes)
sartor.index(sys.argv[1], sys.argv[2], recipe=edges_recipe())
"""

ADD_AND_CORRECT = """
import sys, sartor
from sartor.vision.recipes import edges_recipe

catalog = sartor.Catalog(sys.argv[1])
catalog.add(sys.argv[2], part=sartor.Part.FULL, recipe=edges_recipe())
catalog.correct("white", color="navy")
print("acknowledged", flush=True)
input()
"""


def start(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_an_index_killed_in_mid_write_leaves_a_catalogue_that_resumes(tmp_path, draw):
    for take in range(6):
        draw(tmp_path / f"upper/{take}.png", take=take)
    source, folder = tmp_path / "upper", tmp_path / "catalog"
    with start(INDEX, source, folder) as process:
        try:
            assert process.stdout.readline()
            beside = Catalog(folder)
            done = len(beside.rack(None, edges_recipe()))  # Reading does not wait for the writer.
        finally:
            process.kill()
    assert 0 < done == len(items(folder)) < 6
    summary = index(source, folder, recipe=edges_recipe())
    assert (summary.unchanged, summary.added) == (done, 6 - done)
    assert len(beside) == 6
    assert all(beside.photo_path(item).exists() for item in beside.items())
    assert beside.database.read("PRAGMA integrity_check") == [("ok",)]


def test_an_acknowledged_add_and_correction_survive_a_kill(wardrobe, tmp_path, draw):
    wardrobe.close()
    photo = draw(tmp_path / "dress.png", "black-dress")
    with start(ADD_AND_CORRECT, wardrobe.folder, photo) as process:
        acknowledged = process.stdout.readline()
        process.kill()
    assert acknowledged
    catalog = Catalog(wardrobe.folder)
    dress, white = catalog.get(["dress", "white"])
    assert (dress.part, white.colors[0].name) == (Part.FULL, "navy")
    assert catalog.photo_path(dress).exists()
