"""What a backbone is shown of a photo, and the vector that it gives back."""

from typing import TYPE_CHECKING, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from sartor.errors import SartorError
from sartor.features import Floats, Recipe
from sartor.vision.backbones import open_backbone
from sartor.vision.edges import edge_image
from sartor.vision.framing import frame
from sartor.vision.recipes import DEFAULT_RECIPE, RESNET_18, RESNET_50

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_MID_GREY = 128
_LIGHTEST = 245  # Below the white backdrop, so that no part of a garment reads as a gap.
_CONTRAST = 45  # The spread of greys that a bold pattern is given.
_PLAIN = 12  # Spreads below this are mostly noise, and are stretched less.


def view_of(pixels: Pixels, mask: Mask, recipe: Recipe = DEFAULT_RECIPE) -> Pixels:
    """The picture that a recipe makes of a photo (H, W, 3) and its mask (H, W)."""
    match recipe.view:
        case "grey":
            return grey_view(pixels, mask, recipe.size)
        case "edges":
            return edge_image(frame(pixels, mask, recipe.size)[0])
        case "photo":
            return frame(pixels, np.ones_like(mask), recipe.size)[0]


def grey_view(pixels: Pixels, mask: Mask, size: int = DEFAULT_RECIPE.size) -> Pixels:
    """(size, size): the item on white, without hue, and mid-grey however light it is.

    A black shirt and a white one then look alike, which leaves color to the palette.
    """
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    levels = np.arange(256)
    counts = np.bincount(grey[mask], minlength=256)
    # The extremes are mostly backdrop that the mask's rim let in.
    low, high = np.searchsorted(counts.cumsum(), np.array([0.05, 0.95]) * counts.sum())
    trimmed = levels.clip(low, high)
    mean = np.average(trimmed, weights=counts)
    spread = np.sqrt(np.average((trimmed - mean) ** 2, weights=counts))
    table = (_MID_GREY + (levels - mean) * _CONTRAST / (spread + _PLAIN)).clip(0, _LIGHTEST)
    evened = cv2.cvtColor(cv2.LUT(grey, table.round().astype(np.uint8)), cv2.COLOR_GRAY2RGB)
    return np.ascontiguousarray(frame(cast(Pixels, evened), mask, size)[0][..., 0])


def embed(view: Pixels, recipe: Recipe = DEFAULT_RECIPE, device: str = "cpu") -> Floats:
    """(D,) the shape vector of one view. One at a time, so that no photo affects another."""
    session = open_backbone(recipe.backbone, device)
    vector: Floats = session.run(None, network_input(view, session))[0]
    return vector


def network_input(view: Pixels, session: "InferenceSession") -> dict[str, Pixels]:
    """An ImageNet network takes three channels at any size; SigLIP's graph, one at one size."""
    wanted = tuple(session.get_inputs()[0].shape)
    if len(wanted) == 3:
        return {"view": view if view.ndim == 3 else np.dstack([view] * 3)}
    if view.shape != wanted:
        raise SartorError(
            f"SigLIP reads only grey views of {wanted[0]} pixels, not one of shape {view.shape}. "
            f"For edge images or photos, use {RESNET_18} or {RESNET_50}."
        )
    return {"view": view}
