"""The model card that every trained model carries."""

from collections import Counter

from sartor.features import Ints
from sartor.graders.folder import PHOTOS, ModelConfig
from sartor.outfit import PARTS
from sartor.training.corpus import Corpus, outfit_sizes, worn_rows
from sartor.training.validation import Validation


def model_card(
    config: ModelConfig,
    corpus: Corpus,
    fitted: Ints,
    validation: Validation,
    *,
    seed: int,
    about: str,
) -> str:
    """A card in Markdown. `fitted` are the outfits it learned from; `about` tells the method."""
    items = [corpus.rack.items[row] for row in worn_rows(fitted)]
    parts = Counter(item.part for item in items)
    sizes = outfit_sizes(fitted)
    recipe = config.recipe
    verdict = "" if validation.beats_chance else " **That is no better than chance.**"
    return f"""\
# A Sartor model: {config.method}

{about}

## Training
| | |
|---|---|
| Outfits | {len(fitted):,}, of {sizes.min()} to {sizes.max()} items |
| Items | {len(items):,}: {", ".join(f"{parts[part]:,} {part}" for part in PARTS)} |
| Image network | `{recipe.backbone}`, on the `{recipe.view}` view at {recipe.size} px |
| Calibration | Temperature {config.temperature:.3g}, offset {config.offset:.3g} |
| Seed | {seed} |

`{PHOTOS}` holds a hash of each training photo, so that `sartor evaluate` can refuse them.

## Accuracy
AUC {validation.auc:.3f} on {validation.real:,} held-out outfits against {validation.random:,} \
random ones.{verdict}
These outfits also guided training or calibration; `sartor evaluate` measures the test split.

## Limits
The model tells its training outfits from random outfits of the same parts. It has the taste of
whoever made them, and knows nothing of fit, occasion or the wearer.
"""
