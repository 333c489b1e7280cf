"""The categories of garment that Sartor knows, and how to find one in a title or a label."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sartor.outfit import Part


@dataclass(frozen=True, slots=True)
class Garment:
    """A category of item."""

    name: str
    part: Part
    synonyms: tuple[str, ...] = ()
    worn_singly: str | None = None
    """An outfit holds at most one item that has this value."""
    layer: bool = False
    """An upper that goes over another."""

    @property
    def plural(self) -> bool:
        return self.name.endswith("s") and not self.name.endswith("ss")


def _garments(
    part: Part, *entries: str, worn_singly: str | None = None, layer: bool = False
) -> list[Garment]:
    """Each entry is a name and its synonyms, separated by commas."""
    names = (entry.split(", ") for entry in entries)
    return [Garment(name, part, tuple(rest), worn_singly, layer) for name, *rest in names]


GARMENTS = (
    *_garments(
        Part.OUTER,
        "coat, overcoat, raincoat, peacoat, parka, outerwear, outwear",
        "trench coat, trenchcoat, trench",
        "puffer jacket, puffer coat, puffer, anorak",
        "jacket, bomber, windbreaker, overshirt",
        "blazer, sportcoat, sport coat, suit jacket, tuxedo",
        "waistcoat, vest, gilet",
        "cape, poncho, kaftan, kimono",
        worn_singly="outer",
    ),
    *_garments(
        Part.UPPER,
        "top, longsleeve, tunic, bodysuit",
        "t-shirt, tshirt, tee, tee shirt",
        "tank top, tank, camisole, cami, undershirt",
        "shirt",
        "polo shirt, poloshirt, polo",
        "blouse",
    ),
    *_garments(
        Part.UPPER,
        "sweater, jumper, pullover, knitwear, turtleneck, sweater vest",
        "cardigan, cardigan vest",
        "sweatshirt",
        "hoodie",
        layer=True,
    ),
    *_garments(
        Part.LOWER,
        "trousers, pants, chinos, joggers, sweatpants, slacks, culottes, bottoms",
        "jeans",
        "leggings",
        "shorts, bermudas",
        "skirt, skort",
        worn_singly="lower",
    ),
    *_garments(
        Part.FULL,
        "dress, gown, sundress, pinafore, all-body",
        "jumpsuit, romper, playsuit, overall, dungarees",
        worn_singly="full",
    ),
    *_garments(
        Part.FEET,
        "shoes, footwear, flats, loafers, moccasins, oxfords, clogs, slippers, espadrilles",
        "heels, pumps, stilettos",
        "sandals, flip flops, mules",
        "trainers, sneakers, plimsolls, athletic shoes, high top, high-top, hi top, "
        "hi-top, low top, low-top",
        "boots, booties",
        worn_singly="feet",
    ),
    *_garments(
        Part.ACCESSORY,
        "bag, handbag, tote, citybag, satchel, briefcase",
        "clutch, pochette",
        "backpack, rucksack",
        worn_singly="bag",
    ),
    *_garments(Part.ACCESSORY, "wallet, purse, card holder, cosmetic bag", worn_singly="wallet"),
    *_garments(Part.ACCESSORY, "hat, fedora, beret", "cap", "beanie", worn_singly="hat"),
    *_garments(Part.ACCESSORY, "sunglasses", "glasses, eyeglasses, eyewear", worn_singly="glasses"),
    *_garments(
        Part.ACCESSORY,
        "scarf, scarves, foulard, kerchief, shawl, bandana",
        "tie, necktie",
        worn_singly="neckwear",
    ),
    *_garments(Part.ACCESSORY, "belt", worn_singly="belt"),
    *_garments(Part.ACCESSORY, "gloves, mittens", worn_singly="gloves"),
    *_garments(Part.ACCESSORY, "earrings, earring", worn_singly="earrings"),
    *_garments(Part.ACCESSORY, "necklace, pendant, choker", worn_singly="necklace"),
    *_garments(Part.ACCESSORY, "watch", worn_singly="watch"),
    *_garments(Part.ACCESSORY, "socks, tights, hosiery", worn_singly="socks"),
    *_garments(Part.ACCESSORY, "umbrella", worn_singly="umbrella"),
    *_garments(
        Part.ACCESSORY,
        "bracelet, bangle",
        "ring",
        "jewellery, jewelry, brooch",
        "hair accessory, hair accessories, hairclip, hairband, headband",
    ),
)

_BY_WORD = {word: garment for garment in GARMENTS for word in (garment.name, *garment.synonyms)}
_WORD = re.compile(
    rf"\b({'|'.join(map(re.escape, sorted(_BY_WORD, key=len, reverse=True)))})(?:e?s)?\b"
)
_AFTERTHOUGHT = re.compile(r" (?:with |in |for |w/)")
# Details that are named after a garment: a cap sleeve is no cap.
_DETAIL = re.compile(
    r"\b(?:(?:belt|boot|cap|cape|kimono|polo|ring|scarf|shawl|tie)[ -]"
    r"(?:back|collar|cut|detail|dye|front|hem|lapel|leg|loop|neck|sleeve|strap|toe|waist)"
    r"(?:e?[ds]|line)?|(?:back|front|self|side|waist)[ -]tie)\b"
)


def is_category(text: str) -> bool:
    """Whether lower-case words name a kind of garment, and do not just mention one.

    "Bag" and "summer dresses" do; "gym bag" and "dress code" do not.
    """
    is_plural = re.search(r"(?:[^s]s|wear|jewell?e?ry)$", text) is not None
    words = _WORD.finditer(text)
    return any(word.end() == len(text) and (is_plural or word.start() == 0) for word in words)


@lru_cache(maxsize=4096)
def find_garment(text: str | None) -> Garment | None:
    """The garment that a category or title names, if any.

    English puts the head noun last and details after it: a "shirt dress with belt" is a dress.
    """
    for phrase in _AFTERTHOUGHT.split((text or "").lower().replace("_", " ")):
        if words := _WORD.findall(_DETAIL.sub("", phrase)):
            return _BY_WORD[words[-1]]
    return None
