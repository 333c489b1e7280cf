"""A palette as its nearness to fixed anchor colors.

The anchors cover all of sRGB, whatever a model was trained on, and a color lights up its
neighbours. So what is learned about one shade carries over to the next, and no further.
"""

import numpy as np

from sartor.features import Floats
from sartor.vision.color_space import to_lab

# Stored models depend on these: changing one needs a new model format.
_WIDTH = 11.0
_LIGHTNESS_WEIGHT = 0.6
_CHROMA_POWER = 0.55
"""Below 1, so that cream against white counts for more than one bright red against another."""
_SHARE_POWER = 0.35
"""Below 1, because outfits often pick up the minor color of a print."""


def spread_anchors(count: int) -> Floats:
    """(count, 3) places that cover sRGB evenly: each is the farthest from those before it."""
    levels = np.linspace(0, 1, 21, dtype=np.float32)
    places = _place(np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(-1, 3))
    distances = np.full(len(places), np.inf)
    chosen = [0]
    while len(chosen) < count:
        distances = np.minimum(distances, np.square(places - places[chosen[-1]]).sum(axis=1))
        chosen.append(int(distances.argmax()))
    return places[chosen]


def nearness(palettes: Floats, anchors: Floats) -> Floats:
    """(N, K) unit vectors for (N, 3, 4) palettes and (K, 3) anchors."""
    places = _place(palettes[..., :3])
    # The Gaussian of the distance, less a factor that is the same for every anchor.
    closeness = (places @ anchors.T - np.square(anchors).sum(axis=1) / 2) / _WIDTH**2
    bumps = _unit(np.exp(closeness - closeness.max(axis=-1, keepdims=True)))
    return _unit(np.einsum("nc,nck->nk", palettes[..., 3] ** _SHARE_POWER, bumps))


def _place(rgb: Floats) -> Floats:
    """CIELAB, reshaped so that distance follows how much a difference matters in an outfit."""
    lab = to_lab(rgb)
    chroma = np.hypot(lab[..., 1:2], lab[..., 2:3]) + 1e-6
    lab[..., :1] *= _LIGHTNESS_WEIGHT
    lab[..., 1:] *= (chroma / 20) ** (_CHROMA_POWER - 1)
    return lab.astype(np.float32)


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...k,...k->...", vectors, vectors))
    unit: Floats = vectors / np.maximum(lengths, 1e-12)[..., None]
    return unit
