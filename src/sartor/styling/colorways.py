"""The colors in which each kind of item is commonly made."""

from sartor.garments import find_garment
from sartor.outfit import Item, Part

_NEUTRALS = ("black", "white", "cream", "beige", "camel", "brown", "navy", "grey")
_CLOTH = (
    *_NEUTRALS,
    *("charcoal", "burgundy", "red", "rust", "light pink", "pink", "lilac", "blue", "light blue"),
    *("olive green", "dark green", "green", "mustard"),
)
_LEATHER = (*_NEUTRALS, "dark brown", "taupe", "burgundy", "red", "dark green")
_TAILORING = (*_NEUTRALS, "charcoal", "taupe", "dark brown", "burgundy", "olive green", "blue")
_METAL = ("gold", "silver")

_BY_PART = {
    Part.OUTER: _TAILORING,
    Part.UPPER: _CLOTH,
    Part.LOWER: _TAILORING,
    Part.FULL: _CLOTH,
    Part.FEET: _LEATHER,
    Part.ACCESSORY: _LEATHER,
}
_BY_GARMENT = {
    "jeans": ("light blue", "blue", "navy", "black", "grey", "white", "cream"),
    **dict.fromkeys(("skirt", "scarf", "tie", "beanie", "cap", "socks"), _CLOTH),
    **dict.fromkeys(("earrings", "necklace", "bracelet", "ring", "jewellery"), _METAL),
    **dict.fromkeys(("sunglasses", "glasses", "watch"), ("black", "brown", *_METAL)),
}


def colorways(item: Item) -> tuple[str, ...]:
    """The names of colors that one could expect to find this item in."""
    garment = find_garment(item.category) or find_garment(item.title)
    return _BY_GARMENT.get(garment.name if garment else "", _BY_PART[item.part])
