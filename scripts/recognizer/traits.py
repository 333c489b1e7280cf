"""The traits that are reliable enough to name, and from what score.

Each threshold is model-judged, on training photos ranked by score: it is where wrong ones begin.
Polka dots, lace, ribs and animal prints were wrong too often at any score, and are never named.
"""

import numpy as np

from sartor.features import Floats
from sartor.outfit import PARTS, Part
from scripts.recognizer.prompts import TRAITS

CLOTHES = (Part.OUTER, Part.UPPER, Part.LOWER, Part.FULL)
NAMED = {
    "striped": (0.040, CLOTHES),
    "checked": (0.045, CLOTHES),
    "floral": (0.026, CLOTHES),
    "knitted": (0.038, CLOTHES),
    "denim": (0.031, CLOTHES),
    "leather": (0.040, CLOTHES),
    "sequinned": (0.064, CLOTHES),
    "satin": (0.030, CLOTHES),
    "ruffled": (0.047, CLOTHES),
    "quilted": (0.055, (Part.OUTER,)),
    "furry": (0.050, (Part.OUTER,)),
    "hooded": (0.050, (Part.OUTER,)),
    "tailored": (0.045, (Part.OUTER, Part.LOWER)),
    "pleated": (0.055, (Part.LOWER, Part.FULL)),
    "woven straw": (0.075, (Part.ACCESSORY,)),
}


def trait_thresholds() -> Floats:
    """(parts, T), infinite where a trait is never named."""
    thresholds = np.full((len(PARTS), len(TRAITS)), np.inf, np.float32)
    for trait, (threshold, parts) in NAMED.items():
        thresholds[[part.code for part in parts], TRAITS.index(trait)] = threshold
    return thresholds
