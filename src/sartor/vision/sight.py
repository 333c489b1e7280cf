"""From a photo to what a grader reads of it, and to an `Item`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from sartor.errors import PhotoError
from sartor.features import Floats, Recipe
from sartor.garments import find_garment
from sartor.outfit import Flag, Item, Part
from sartor.vision.color_names import swatches
from sartor.vision.cutout import Cutout, cut_out
from sartor.vision.palette import find_palette
from sartor.vision.photo import Photo, PhotoSource, load_photo
from sartor.vision.recipes import DEFAULT_RECIPE
from sartor.vision.recognition import Recognition, Recognizer
from sartor.vision.runtime import thread_count
from sartor.vision.threads import map_in_order
from sartor.vision.views import Mask, embed, view_of

# Where each part lies on a standing figure, as fractions of its height from the top.
_BANDS = {
    Part.OUTER: (0.16, 0.58),
    Part.UPPER: (0.16, 0.48),
    Part.LOWER: (0.46, 0.9),
    Part.FULL: (0.16, 0.8),
    Part.FEET: (0.9, 1.0),
}


@dataclass(frozen=True, slots=True, eq=False)
class Sight:
    """All that was seen in one photo."""

    photo: str
    """The hash of the photo's content."""
    palette: Floats
    """(3, 4), as in `Features.palettes`."""
    shape: Floats
    """(D,)"""
    flags: tuple[Flag, ...]
    recognition: Recognition | None
    name: str = "the photo"
    """What to call the photo in a message."""


def see(
    photo: Photo,
    recipe: Recipe = DEFAULT_RECIPE,
    *,
    recognize: bool = True,
    whole_frame: bool = False,
    crop_to: Part | None = None,
    device: str = "cpu",
) -> Sight:
    """Look at one photo, on the calling thread. Threads may each look at their own.

    The default recipe always recognises, since that is free; another needs a second pass for it.
    `whole_frame` skips the cut-out. `crop_to` keeps only that part of a standing person.
    """
    cutout = find_item(photo, whole_frame=whole_frame, crop_to=crop_to)
    shape = embed(view_of(photo.pixels, cutout.mask, recipe), recipe, device)
    recognition = None
    if recipe == DEFAULT_RECIPE:
        recognition = Recognizer.shipped().recognize(shape)
    elif recognize:
        grey = embed(view_of(photo.pixels, cutout.mask), device=device)
        recognition = Recognizer.shipped().recognize(grey)
    cropped = crop_to in _BANDS
    raised = {
        Flag.DOUBTFUL_CUTOUT: cutout.doubtful,
        Flag.PERSON: recognition is not None and recognition.is_person and not cropped,
        Flag.CROPPED_TO_PART: cropped,
    }
    flags = tuple(flag for flag, is_raised in raised.items() if is_raised)
    palette = find_palette(photo.pixels, cutout.mask)
    return Sight(photo.digest, palette, shape, flags, recognition, photo.name)


def find_item(photo: Photo, *, whole_frame: bool = False, crop_to: Part | None = None) -> Cutout:
    """The pixels that count as the item, under the options of `see`."""
    everything = np.ones(photo.pixels.shape[:2], dtype=bool)
    cutout = Cutout(everything, doubtful=False) if whole_frame else cut_out(photo)
    if crop_to is None or crop_to not in _BANDS:
        return cutout
    return Cutout(_band(cutout.mask, *_BANDS[crop_to]), cutout.doubtful)


def item_picture(
    photo: Photo, *, whole_frame: bool = False, crop_to: Part | None = None
) -> Image.Image:
    """The item alone, cropped, on a transparent ground (RGBA)."""
    mask = find_item(photo, whole_frame=whole_frame, crop_to=crop_to).mask
    # What is cut away is blanked, not just hidden: the rest of a room must not travel with a page.
    picture = Image.fromarray(np.dstack([photo.pixels, mask * np.uint8(255)]) * mask[..., None])
    return picture.crop(picture.getbbox())


def _band(mask: Mask, top: float, bottom: float) -> Mask:
    rows = np.flatnonzero(mask.any(axis=1))
    kept = rows[int(top * len(rows)) : int(bottom * len(rows)) + 1]
    band = np.zeros_like(mask)
    band[kept] = mask[kept]
    return band


def see_many(
    sources: Iterable[PhotoSource], recipe: Recipe = DEFAULT_RECIPE, **options: Any
) -> Iterator[Sight | PhotoError]:
    """Load and `see` photos on every core, in order. A bad photo gives its error in its place."""

    def look(source: PhotoSource) -> Sight | PhotoError:
        try:
            return see(load_photo(source), recipe, **options)
        except PhotoError as error:
            return error

    return map_in_order(look, sources, threads=thread_count())


def make_item(
    sight: Sight, *, id: str, part: Part | None = None, category: str | None = None, **fields: Any
) -> Item:
    """Put a sight into words. A stated part wins, then a stated category's, then the one seen.

    `fields` are passed on to `Item`.
    """
    seen = sight.recognition if sight.recognition and sight.recognition.is_garment else None
    confidence = None
    if part is None and (garment := find_garment(category)):
        part = garment.part
    if part is None:
        if seen is None:
            raise PhotoError(
                f"No garment was recognised in {sight.name}. Use a photo of one item, "
                "or state its part, as in upper=shirt.jpg."
            )
        part, confidence = seen.part, seen.confidence
    return Item(
        id=id,
        part=part,
        colors=swatches(sight.palette),
        photo=sight.photo,
        category=category or (seen.category_for(part) if seen else None),
        traits=seen.traits_by_part[part] if seen else (),
        confidence=confidence,
        flags=sight.flags,
        **fields,
    )
