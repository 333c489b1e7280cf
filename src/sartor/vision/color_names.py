"""Everyday names for a palette's colors, and colors for everyday names."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from types import MappingProxyType

import numpy as np

from sartor.errors import SartorError
from sartor.features import Floats
from sartor.outfit import Swatch
from sartor.vision.color_space import Colors, ciede2000, to_lab

Rgb = tuple[float, float, float]
"""sRGB in [0, 1]."""

# A name covers a region, not a point, so each has several examples, as cloth looks in photos.
# The first is the one that the name stands for.
_EXAMPLES = {
    "black": "1c1c1e 000000 2a292b 17181d 242120 343334",
    "charcoal": "444447 505052",
    "grey": "8a8a8c 6a6a6c a3a3a3 7c7973 70757c 98958f 88847e",
    "light grey": "c2c2c3 b8b6b1 b4b8be c0bdb4",
    "white": "f5f5f4 ffffff e4e4e6 e9eaf0 e6e4e0 dad8d2 f0ece4",
    "cream": "f2e8d0 e6dcc6 f7f0d4",
    "beige": "d6c4a8 c4b5a0 dfd0bd b9a88c",
    "taupe": "988a7c",
    "camel": "bc9160 cba67c a9825a a88a70",
    "brown": "74492e 8d5a35 6b5140 86654a 94603f 5c4f42 7c3c24 a05c30 ae704b 8c7464",
    "dark brown": "42302a 3a2a20 502f22",
    "rust": "a84e28 b8603c c06c54",
    "orange": "ee7a28 e8552d ffa500 d98440",
    "peach": "f4bc9a",
    "coral": "f27868",
    "red": "cc2028 ff0000 a81c28 e03038 b83c3c",
    "burgundy": "681e2e 800020 48202a 7c3038 800000 381c20",
    "pink": "ee9cb4 e07898 c88c90 b8687c d88880 a06068",
    "light pink": "f2cfd2 ffc0cb e2c0b8 f0dcda e9d0c4 dcc4d0",
    "hot pink": "dc2c80 ff00ff c02468 f060b0",
    "purple": "6c3890 800080 4c2850 8c58b0 7c4468",
    "lilac": "c0a8d8 d8c8e4 a088a8",
    "navy": "1e2848 000080 20263a 2c3850 1c1e2e 344450",
    "blue": "2c5cb4 0000ff 4470a0 3c90d8 3c5474 6484a8 2838a0 1c6898",
    "light blue": "a8c6e4 90a8c0 c8d8ec 88c8ec b0bcd8 b6c4cd d8e2ec 8890b0",
    "turquoise": "38bcc4 00ffff 94d8dc",
    "teal": "1c7078 204c58",
    "green": "2c8848 00ff00 008000 109870 58a858 5c8060",
    "dark green": "204030 28382e 145040 263230 142420",
    "light green": "acd4ac 98ac90 c4d4bc 80c8a4 b8c498 c1c2b0 aeb098",
    "olive green": "68683c 808000 4c4e38 848460 606450 98986c 554c33 817b62",
    "lime green": "b0d040 c8dc80",
    "yellow": "f4d838 ffff00 f4e490 f4c430 f6e9b0 eecc78",
    "mustard": "cc9c2c b08828 e0a428",
    "gold": "d0b070",
}
_SYNONYMS = {
    "olive": "olive green",
    "khaki": "olive green",
    "lime": "lime green",
    "mint": "light green",
    "navy blue": "navy",
    "dark blue": "navy",
    "dark grey": "charcoal",
    "silver": "light grey",
    "ivory": "cream",
    "off white": "cream",
    "tan": "camel",
    "maroon": "burgundy",
    "dark red": "burgundy",
    "fuchsia": "hot pink",
    "magenta": "hot pink",
    "violet": "purple",
    "lavender": "lilac",
}

_SAME_CLOTH = 9.0
"""Centroids nearer than this are the lit and the shaded side of one color."""
_SHADING_TOLERANCE = 2.5
_REACH = 18.0
"""Centroids farther than this from the main color have no say in it."""
_LEAST_SHARE = 0.04


def _from_hex(digits: str) -> Rgb:
    red, green, blue = bytes.fromhex(digits)
    return red / 255, green / 255, blue / 255


NAMED_COLORS: Mapping[str, Rgb] = MappingProxyType(
    {name: _from_hex(examples[:6]) for name, examples in _EXAMPLES.items()}
)


def color_name(rgb: Sequence[float] | Colors) -> str:
    """The name whose nearest example is nearest to sRGB in [0, 1], by CIEDE2000."""
    return _names(to_lab(rgb)[None])[0]


def parse_color(text: str) -> Rgb:
    """The color that a person means by a name such as "navy", or by a code such as "#102040"."""
    if code := re.fullmatch(r"#?([0-9a-f]{6})|#([0-9a-f]{3})", text.strip().lower()):
        return _from_hex(code[1] or "".join(digit * 2 for digit in code[2]))
    name = " ".join(re.split(r"[\s_-]+", text.strip().lower())).replace("gray", "grey")
    try:
        return NAMED_COLORS[_SYNONYMS.get(name, name)]
    except KeyError:
        raise SartorError(
            f"Unknown color {text!r}. Use a code such as #1e2848, or one of: "
            f"{', '.join(NAMED_COLORS)}."
        ) from None


def swatches(palette: Floats) -> tuple[Swatch, ...]:
    """The colors that a person would list for a palette (3, 4), largest first."""
    cloths = _cloths(palette)
    colors = np.array([_mean_color(palette[rows]) for rows in cloths])
    names = _names(to_lab(colors))
    colors[0] = _typical(colors[0], palette)
    codes: dict[str, str] = {}
    shares: dict[str, float] = defaultdict(float)
    for rows, rgb, name in zip(cloths, colors, names, strict=True):
        if (share := float(palette[rows, 3].sum())) >= _LEAST_SHARE:
            codes.setdefault(name, _to_hex(rgb))
            shares[name] += share
    total = sum(shares.values())
    largest_first = sorted(shares, key=shares.__getitem__, reverse=True)
    return tuple(Swatch(codes[name], name, shares[name] / total) for name in largest_first)


def recolor(palette: Floats, rgb: Sequence[float]) -> Floats:
    """The palette (3, 4) of the same garment with its main color changed to sRGB in [0, 1].

    The main color's centroids keep their light and shade, and the other colors stay.
    """
    rows, target = _cloths(palette)[0], np.asarray(rgb)
    shading = (palette[rows, :3] - _mean_color(palette[rows])).mean(axis=1, keepdims=True)
    # Shading that did not fit between black and white would move the mean off the target.
    room = min(target.min(), 1 - target.max(), 0.08)
    recolored = palette.copy()
    recolored[rows, :3] = target + shading * min(1, room / max(np.abs(shading).max(), 1e-6))
    return recolored.clip(0, 1)


def _cloths(palette: Floats) -> list[list[int]]:
    """The palette's rows, grouped where they are shades of one color; the largest group first."""
    lab = to_lab(palette[:, :3])
    distances = ciede2000(lab[:, None], lab, lightness_tolerance=_SHADING_TOLERANCE)
    named = np.array(_names(lab))
    alike = (distances < _SAME_CLOTH) | (named[:, None] == named)
    # Among three rows, a chain of likeness has at most two links.
    groups = sorted({tuple(np.flatnonzero(row).tolist()) for row in alike @ alike})
    return sorted(map(list, groups), key=lambda rows: -palette[rows, 3].sum())


def _typical(rgb: Colors, palette: Floats) -> Colors:
    """A color moved by mean shift to where the palette is densest near it.

    A centroid on the verge of being merged then hardly counts either way, so saving a photo again
    does not make its main color jump.
    """
    lab = to_lab(palette[:, :3])
    for _ in range(3):
        apart = ciede2000(to_lab(rgb), lab, lightness_tolerance=1.5)
        weights = palette[:, 3] * (1 - (apart / _REACH) ** 2).clip(1e-9)
        rgb = weights @ palette[:, :3] / weights.sum()
    return rgb


def _names(lab: Colors) -> list[str]:
    names, examples = _examples()
    return [names[nearest] for nearest in ciede2000(lab[:, None], examples).argmin(axis=1)]


def _mean_color(rows: Floats) -> Colors:
    return np.asarray(np.average(rows[:, :3], axis=0, weights=rows[:, 3] + 1e-9), np.float64)


def _to_hex(rgb: Colors) -> str:
    return "#" + np.rint(rgb * 255).astype(np.uint8).tobytes().hex()


@cache
def _examples() -> tuple[list[str], Colors]:
    pairs = [(name, code) for name, codes in _EXAMPLES.items() for code in codes.split()]
    return [name for name, _ in pairs], to_lab([_from_hex(code) for _, code in pairs])
