"""Real pictures that show people, or no garment at all. The labels are model-judged."""

from importlib.resources import files
from pathlib import Path

from scripts.photos import data_folder

_POLYVORE_PEOPLE = """
    119182736/7 127751163/6 127751163/7 127751163/8 150153178/7 150153178/8 190384485/6
    193224016/5 203908888/5
"""
_POLYVORE_THINGS = """
    125301887/8 141009345/6 141009345/7 189122789/7 189122789/8 190384485/7 190384485/8
    193224016/4 193224016/6 203781886/6 203781886/7 203908888/6 207607408/4 207607408/5
    207613236/5 210395627/8 214659201/7 214659201/8 216298499/5 216455223/6 216455223/7
    216604580/6 216604580/7 216604580/8
"""
_POLYVORE_UNCLEAR = """
    119182736/6 125301887/2 141009345/8 193224016/8 203908888/7 203908888/8 206073358/6
    206073358/7 215358082/5 216455223/5 216455223/8
"""
_SKIMAGE_PEOPLE = "astronaut.png camera.png"
_SKIMAGE_THINGS = """
    brick.png cell.png chelsea.png chessboard_RGB.png clock_motion.png coffee.png coins.png
    color.png grass.png gravel.png horse.png hubble_deep_field.jpg ihc.png logo.png moon.png
    motorcycle_left.png page.png retina.jpg rocket.jpg text.png
"""
_FORMAT_THINGS = """
    willow/landscape_1.jpg willow/dog_and_lake_cmyk_with_icc_profile.jpg willow/tree.webp
    willow/colorchecker_sRGB.jpg willow/tux_w_alpha.webp avif/apple_gainmap_new.jpg
"""


def people() -> list[Path]:
    return _polyvore(_POLYVORE_PEOPLE) + _skimage(_SKIMAGE_PEOPLE)


def other_things() -> list[Path]:
    formats = [data_folder() / "formats" / name for name in _FORMAT_THINGS.split()]
    return _polyvore(_POLYVORE_THINGS) + _skimage(_SKIMAGE_THINGS) + formats


def other_shops_garments() -> list[Path]:
    """Single items from sources that nothing was fitted on."""
    others = _polyvore(_POLYVORE_PEOPLE + _POLYVORE_THINGS + _POLYVORE_UNCLEAR)
    found = [*data_folder().glob("polyvore/maryland/images/*/*"), *data_folder().glob("cutouts/*")]
    return sorted(set(found) - set(others))


def _polyvore(names: str) -> list[Path]:
    return [data_folder() / f"polyvore/maryland/images/{name}.jpg" for name in names.split()]


def _skimage(names: str) -> list[Path]:
    return [Path(str(files("skimage.data") / name)) for name in names.split()]
