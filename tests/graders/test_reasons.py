import pytest

from sartor.graders.reasons import describe, summarize
from sartor.outfit import FEATURES, Influence, Item, Pair, Part, Reason, Swatch


def item(id, part, category, **shares):
    colors = tuple(Swatch("#000000", name, share) for name, share in shares.items())
    return Item(id, part, colors, category=category)


SANDALS = item("a", Part.FEET, "Sandals", orange=0.8, black=0.2)
SHIRT = item("b", Part.UPPER, "Shirt", white=0.6, navy=0.4)
SKIRT = item("c", Part.LOWER, "Mini Skirts", burgundy=1.0)


def summary(items, terms, *, with_pairs=True):
    pairs = [Pair(*term) for term in terms]
    influences = [
        Influence(*(sum(getattr(p, f) for p in pairs if i in p.items) / 2 for f in FEATURES))
        for i in range(len(items))
    ]
    reasons = [Reason(i, feature) for i in range(len(items)) for feature in FEATURES]
    reasons.sort(key=lambda reason: getattr(influences[reason.item], reason.feature))
    logit = sum(pair.total for pair in pairs)
    return summarize(
        items, logit, influences, pairs if with_pairs else None, reasons[0], reasons[-1]
    )


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        (
            [((0, 1), -0.2, 0), ((0, 2), -0.8, 0), ((1, 2), 0.1, 0.2)],
            "The orange of the sandals works against the burgundy skirt. "
            "The best match is the white and navy shirt and the burgundy skirt.",
        ),
        (
            [((0, 1), 0, -0.5), ((0, 2), 0, 0), ((1, 2), 0, -0.2)],
            "The shape and texture of the white and navy shirt work against the orange sandals.",
        ),
        (
            [((0, 1), 0.3, 0), ((0, 2), 0, 0), ((1, 2), 0.6, 0)],
            "The white and navy of the shirt go well with the burgundy skirt.",
        ),
        (
            [((0, 1), -0.3, -0.3), ((0, 2), -0.4, 0.48), ((1, 2), 0, 0)],
            "The orange of the sandals works against the burgundy skirt, "
            "though their shapes match.",
        ),
        (
            [((0, 1), -0.02, 0), ((0, 2), -0.01, 0), ((1, 2), 0.01, 0)],
            "No one item or feature stands out as the problem.",
        ),
    ],
)
def test_the_summary_leads_with_the_reason_for_the_verdict(terms, expected):
    assert summary([SANDALS, SHIRT, SKIRT], terms) == expected


def test_two_items_share_the_blame():
    assert summary([SANDALS, SKIRT], [((0, 1), -0.6, 0)]) == (
        "In colours, the burgundy skirt and the orange sandals work against each other."
    )


def test_a_grader_without_pairs_names_no_partner():
    terms = [((0, 1), -0.2, 0), ((0, 2), -0.8, 0)]
    assert summary([SANDALS, SHIRT, SKIRT], terms, with_pairs=False) == (
        "The orange of the sandals lowers the score most."
    )


def test_items_that_look_alike_are_told_apart_by_id():
    twin = item("d", Part.FEET, "sandals", orange=1.0)
    terms = [((0, 1), 0, 0), ((0, 2), -0.1, 0), ((1, 2), -0.9, 0)]
    assert "works against the orange sandals (d)" in summary([SANDALS, twin, SKIRT], terms)


def test_an_item_of_no_known_category_is_called_by_its_part():
    assert describe(item("e", Part.UPPER, "AW24", red=1.0)) == "red top"
