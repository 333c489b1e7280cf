import pytest

from sartor.catalog.sources.outfits import OutfitRow, read_outfits
from sartor.errors import SartorError


def test_rows_gather_into_outfits_wherever_they_stand(write):
    path = write("My looks\nOutfit;Item;Split\n1;a;Validation\n2;c;\n1;b;\n1;a;val\n2;a;\n")
    assert read_outfits(path) == [OutfitRow("1", ("a", "b"), "valid"), OutfitRow("2", ("c", "a"))]


def test_json_lines_are_known_by_content(write):
    path = write('\n{"items": ["a", 7]}\n\n{"items": ["b", "c"], "outfit": "x", "split": "test"}')
    assert read_outfits(path) == [OutfitRow("1", ("a", "7")), OutfitRow("x", ("b", "c"), "test")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("outfit,item\n", "lists no outfits"),
        ("look,sku\n1,a\n", "`outfit` and `item`"),
        ("outfit,item\n1,a\n,b\n", "line 3: `outfit` is blank"),
        ("outfit,item,split\n1,a,holdout\n", "line 2: unknown split 'holdout'"),
        ("outfit,item,split\n1,a,train\n1,b,test\n", "line 3: outfit '1' is in test"),
        ('{"items": ["a"]}\n{"items": "a b"}\n', 'line 2: "items" must be a list'),
        ('[{"items": ["a"]}]', "line 1: expected an object"),
        ('{"items": ["a",]}', "line 1: not one JSON object a line"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_row_and_cause(write, content, message):
    with pytest.raises(SartorError, match=message):
        read_outfits(write(content))
