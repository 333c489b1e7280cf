"""What a shop's product is, from its standard category, its own type and its title."""

import re
from functools import lru_cache

from sartor.catalog.sources.labels import folded, is_outfit_material, read_label, read_title
from sartor.garments import Garment
from sartor.outfit import Part

Kind = tuple[Part | None, Garment | None]

# The branches of Google's product taxonomy, and of Shopify's, that hold next to nothing to wear.
_OTHER_BRANCHES = re.compile(
    r"(?:animals & pet|arts & entertainment|baby & toddler$|business & industrial|cameras & optics|"
    r"electronics|food, beverages|furniture|gift cards|hardware|health & beauty|home & garden|"
    r"luggage & bags|mature|media|office supplies|religious & ceremonial|services|software|"
    r"sporting goods|toys & games|vehicles & parts)"
)
_WORN_ELSEWHERE = {
    "backpacks",
    "briefcases",
    "messenger bags",
    "shopping totes",
    "tote bags",
    "eyeglasses",
}
_WORN_UNDERNEATH_BUT_SEEN = {"socks", "hosiery"}
_NUMBER = re.compile(r"(\d{1,9}(?:\.\d+)?(?:E\+0\d)?)(?:\s*-.*)?")

# Google's ids for all that can be part of an outfit, under the label that each one amounts to.
_NUMBERS = {
    "clothing": "166 182 206 1594 1604 2306 3128 3191 3253 3379 3414 3439 3455 3598 3683 3724 "
    "3852 3888 3958 4003 5183 5322 5388 5411 5460 5462 5463 5483 5517 5549 5555 5564 "
    "5622 5676 5697 5878 5949 6031 6087 6227 7235 7313 8248",
    "trousers": "204 3951 5408 5484 5514 5552 5674 5909 7003 7236 7281",
    "socks": "209 215 3729 5423 5685",
    "shorts": "207 5378 5379",
    "waistcoat": "1831 5461",
    "jacket": "2396 5678 6006",
    "dress": "2271 5329 5330 5424 5441 8149",
    "coat": "2292 5425 5673 5677",
    "top": "5410",
    "full": "5182 5490",
    "jumpsuit": "5250 7132",
    "outer": "203 3066 5506 5598",
    "upper": "212",
    "skirt": "1516 1581 2331 5344 6228 6229",
    "blazer": "1580",
    "cape": "5343 5679 5680 5681 5682 5683 5684 5688",
    "hat": "173 5625 7237",
    "accessory": "167 179 193 1786 1893 1922 2020 4179 5114 5207 5390 5422 5443 5446 5626 5686 "
    "5687 5939 5941 5942 6170 6238 6268 6551 6984 6985 7054 7133 7230 499972",
    "belt": "169 3913 5623 502987",
    "gloves": "170 5624",
    "scarf": "168 177 543586 543587 543673 543674",
    "hair accessory": "171 181 1483 1662 1948 2477 4057 5914 5915 6183 8451 502988 543644 543645 "
    "543646",
    "tie": "176 180",
    "sunglasses": "178",
    "bag": "101 106 3032 5608",
    "wallet": "2668",
    "jewellery": "188 189 190 197 6463",
    "bracelet": "191",
    "necklace": "192 196",
    "earrings": "194",
    "ring": "200",
    "watch": "201",
    "feet": "187",
    "backpack": "100",
    "glasses": "524",
}
_LABELS = {int(id): label for label, ids in _NUMBERS.items() for id in ids.split()}


def classify(standard: str | None, own: str | None, title: str | None) -> Kind | None:
    """A product's part and garment, as far as words tell, or None if it is not for an outfit.

    The standard category has the first say on the part, and the title on the garment.
    """
    by_standard, by_own = _read_standard(standard or ""), _read_path(own or "")
    if by_standard is None:
        return None
    if by_own is None:
        if by_standard[0] is None:
            return None
        by_own = None, None
    # "Accessories" also holds key rings and phone cases.
    is_settled = by_standard[1] or by_own[1]
    if not is_settled and not is_outfit_material(title or ""):
        return None
    kinds = (by_standard, by_own, read_title(title))
    part = next((part for part, _ in kinds if part), None)
    garments = (garment for _, garment in reversed(kinds) if garment and garment.part is part)
    return part, next(garments, None)


@lru_cache(maxsize=4096)
def _read_standard(category: str) -> Kind | None:
    if number := _NUMBER.fullmatch(category):
        label = _LABELS.get(round(float(number[1])))
        return None if label is None else read_label(label)
    steps = _steps(category)
    if _OTHER_BRANCHES.match(steps[0]):
        return read_label(steps[-1]) if steps[-1] in _WORN_ELSEWHERE else None
    return _read_path(category)


@lru_cache(maxsize=4096)
def _read_path(path: str) -> Kind | None:
    """What the last step of a path such as `Women > Knitwear > New in` to name a part says."""
    steps = _steps(path)
    part, garment = read_label(steps[-1])
    if garment and part not in (Part.UPPER, Part.LOWER):
        # "Swim & Beach" has real dresses and sandals, though its tops and shorts are to swim in.
        steps = [step for step in steps[:-1] if "beach" not in step] + steps[-1:]
    if steps[-1] not in _WORN_UNDERNEATH_BUT_SEEN and not all(map(is_outfit_material, steps)):
        return None
    return next((kind for kind in map(read_label, reversed(steps)) if kind[0]), (None, None))


def _steps(path: str) -> list[str]:
    return [step.strip() for step in folded(path).split(">")]
