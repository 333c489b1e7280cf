import json
from pathlib import Path

import pytest

from sartor.catalog.sources.outfits import OutfitRow, read_outfits
from sartor.catalog.sources.questions import Compatibility, read_questions
from sartor.errors import SartorError


@pytest.fixture
def download(write, tmp_path):
    """Polyvore Outfits in little, with both variants and no photos."""
    kinds = {"1": "tops", "2": "bags", "3": "all-body", "4": "home"}
    metadata = {id: {"semantic_category": kind, "url_name": "tee"} for id, kind in kinds.items()}
    write(json.dumps(metadata), "polyvore_item_metadata.json")
    for name, ids in (("disjoint/test", "124"), ("nondisjoint/train", "23")):
        items = [{"item_id": id, "index": index} for index, id in enumerate(ids, 1)]
        write(json.dumps([{"set_id": "9", "items": items}]), f"{name}.json")
    write("1 9_1 9_2\n0 9_1 8_1\n", "disjoint/compatibility_test.txt")
    return tmp_path


def test_items_come_from_both_variants_or_the_one_named(read, download):
    (download / "images").mkdir()
    entries = read(download)
    found = {id: (entry.listing.part, entry.listing.category) for id, entry in entries.items()}
    assert found == {"1": ("upper", "t-shirt"), "2": ("accessory", "bag"), "3": ("full", None)}
    assert entries["2"].photos == (f"{download}/images/2.jpg",)
    assert entries.passed_over == {"not clothing": 1}
    assert list(read(download / "nondisjoint")) == ["2", "3"]


def test_outfits_and_questions_come_from_the_disjoint_variant_unless_told(download):
    with pytest.warns(UserWarning, match="nondisjoint"):
        assert read_outfits(download) == [OutfitRow("9", ("1", "2", "4"), "test")]
    assert read_outfits(download / "nondisjoint") == [OutfitRow("9", ("2", "3"), "train")]
    assert read_questions(download / "disjoint").compatibility == (
        Compatibility(("1", "2"), True),
        Compatibility(("1", "8_1"), False),
    )


@pytest.mark.parametrize("wrap", [bytes, lambda photo: {"bytes": photo, "path": "a.jpg"}])
def test_photos_are_read_from_parquet(read, download, wrap):
    pa, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    (download / "data/disjoint").mkdir(parents=True)
    table = pa.table({"item_id": ["2", "1", "7"], "image": [wrap(b"%d" % n) for n in (2, 1, 7)]})
    parquet.write_table(table, download / "data/disjoint/test.parquet")
    entries = read(download / "disjoint")
    assert {id: entry.photos[0].content for id, entry in entries.items()} == {"1": b"1", "2": b"2"}


def test_what_a_download_lacks_is_named(read, download, write):
    with pytest.raises(SartorError, match="no folder `images`"):
        read(download)
    write('[{"id": 1}]', "disjoint/test.json")
    with pytest.raises(SartorError, match=r"test\.json is not laid out"):
        read(download)


def test_real_polyvore_outfits_questions_resolve_to_their_outfits(data):
    folder = data / "polyvore/outfits"
    outfits = {frozenset(outfit.items) for outfit in read_outfits(folder)}
    questions = read_questions(folder, "valid")
    assert (len(questions.fitb), len(questions.compatibility)) == (3000, 6000)
    assert {question.answer for question in questions.fitb} == {0, 1, 2, 3}
    for question in questions.fitb:
        assert frozenset((*question.items, question.choices[question.answer])) in outfits
    for question in questions.compatibility:
        assert (frozenset(question.items) in outfits) == question.label


def test_real_maryland_files_give_items_outfits_and_questions(read, data):
    folder = data / "polyvore/maryland"
    entries, outfits = read(folder), read_outfits(folder)
    assert {outfit.split for outfit in outfits} == {"train"}
    listed = sum(len(outfit.items) for outfit in outfits)
    assert len(entries) + entries.passed_over["not clothing"] == listed
    assert all(Path(entry.photos[0]).is_file() for entry in entries.values())
    questions = read_questions(folder)
    assert len(questions.compatibility) == 7076
    for question in questions.fitb:
        assert question.choices[question.answer].split("_")[0] == question.items[0].split("_")[0]
