"""The words that people use for parts, garments, stock and gender."""

import re
import unicodedata
from functools import lru_cache

from sartor.catalog.sources.table import Row
from sartor.garments import Garment, find_garment, is_category
from sartor.outfit import Part

# These name a whole part, and leave the category to the title or the photo.
_PARTS = {
    word: part
    for part, words in {
        Part.OUTER: "outer outers outerwear",
        Part.UPPER: "upper uppers tops",
        Part.LOWER: "lower lowers bottom bottoms",
        Part.FULL: "full all-body one-pieces",
        Part.FEET: "feet footwear shoe shoes",
        Part.ACCESSORY: "accessory accessories",
    }.items()
    for word in words.split()
} | {"clothing accessories": Part.ACCESSORY}
_LIST = re.compile(r"\s*(?:[&,+]|\band\b)\s*")
_UNDERNEATH = re.compile(
    r"\b(?:bikinis?|swim(?:wear|suits?)?|underwear|lingerie|intimates|bras?|briefs|panties|"
    r"sleepwear|nightwear|p[ay]jamas?|nightgowns?|costumes?|swim|"
    r"(?:shoe|watch|wallet|wig) accessories)\b"
)
_THINGS = re.compile(
    r"\b(?:gift card|gift set|candle|mug|poster|sticker|hanger|rack|hook|polish|cleaner|shoelace|"
    r"insole|key ring|key ?chain|napkin ring|patio umbrella|sleeping bag|bean bag|tea bag|"
    r"grooming bag|towel|pillow|blanket|perfume|fragrance|lipstick|organi[sz]er|storage|case)s?\b"
)
_ASIDE = re.compile(r" (?:with|in|for|[-|\u2013]) | w/|[(,]")
_GENDERS = {
    "male": re.compile(r"\b(?:male|m[ae]n|mens|menswear|boys?)\b"),
    "female": re.compile(r"\b(?:female|wom[ae]n|womens|womenswear|ladies|girls?)\b"),
    "unisex": re.compile(r"\bunisex\b"),
}
_TRUTHS = {
    word: truth
    for truth, words in {
        True: "true t yes y 1 1.0 available instock limitedavailability preorder backorder",
        False: "false f no n 0 0.0 unavailable outofstock soldout discontinued",
    }.items()
    for word in words.split()
}


def folded(text: str | None) -> str:
    """A word without its letter case or its typography, such as full-width letters."""
    return unicodedata.normalize("NFKC", text or "").strip().lower()


@lru_cache(maxsize=4096)
def read_label(label: str | None) -> tuple[Part | None, Garment | None]:
    """The part and garment that a category's name settles, if any.

    "Coats & Jackets" settles the part alone, and "Shirts and trousers" nothing.
    """
    text = folded(label)
    if text in _PARTS:
        return _PARTS[text], None
    garments = {garment for phrase in _LIST.split(text) if (garment := find_garment(phrase))}
    parts = {garment.part for garment in garments}
    return parts.pop() if len(parts) == 1 else None, garments.pop() if len(garments) == 1 else None


def read_folder_name(name: str) -> tuple[Part | None, Garment | None]:
    """The same for a folder, which may be named for anything: "Cape Town" settles nothing."""
    text = re.sub(r"[\s\d_.]+", " ", folded(name))
    phrases = [_ASIDE.split(phrase)[0].strip(" -") for phrase in _LIST.split(text)]
    if all(phrase in _PARTS or is_category(phrase) for phrase in phrases):
        return read_label(", ".join(phrases))
    return None, None


def read_title(title: str | None) -> tuple[Part | None, Garment | None]:
    """The same for a product's title, whose asides do not count: "Dress - cap sleeves"."""
    return read_label(next(filter(find_garment, _ASIDE.split(folded(title))), None))


def read_gender(text: str | None) -> str | None:
    """`male`, `female` or `unisex`, if the text says so."""
    named = {name for name, words in _GENDERS.items() if words.search(folded(text))}
    return "unisex" if len(named) > 1 else next(iter(named), None)


def read_truth(row: Row, column: str, *, default: bool) -> bool:
    """A cell that says yes or no."""
    if (text := row.get(column)) is None:
        return default
    truth = _TRUTHS.get(re.sub(r"[\s_-]", "", folded(text)))
    if truth is None:
        raise row.error(f"{column} is {text!r}. Write true or false, or in stock or out of stock.")
    return truth


def is_outfit_material(label: str) -> bool:
    """False for a category or title, such as "coat hanger", that only sounds like a garment."""
    text = folded(label)
    if _UNDERNEATH.search(text):
        return False
    head = _ASIDE.split(text)[0]
    things = list(_THINGS.finditer(head))
    # As in `find_garment`, the last noun decides: a "candle print shirt" is a shirt.
    return not things or find_garment(head[things[-1].end() :]) is not None
