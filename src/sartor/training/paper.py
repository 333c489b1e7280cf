"""Training the paper's grader and its black-box baseline, from a corpus to a model folder."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save

from sartor.errors import SartorError
from sartor.graders.baseline import BaselineLayout, BaselineNetwork
from sartor.graders.folder import ModelConfig, writing_model
from sartor.graders.paper import PaperLayout, PaperNetwork
from sartor.graders.slotted import WEIGHTS
from sartor.outfit import FEATURES, Feature
from sartor.progress import Progress, silent
from sartor.training.calibration import fit_temperature
from sartor.training.card import model_card
from sartor.training.corpus import Corpus, outfit_sizes
from sartor.training.fitting import Schedule, fit_network
from sartor.training.validation import Validation, auc

PAPER_SCHEDULE = Schedule(rate=4e-3, weight_decay=0.1, batch=1024, epochs=30, patience=10)
BASELINE_SCHEDULE = Schedule(rate=3e-3, weight_decay=0.1, batch=1024, epochs=15, patience=5)

_ABOUT = {
    "paper": 'The grader of Tangseng and Okatani, "Toward Explainable Fashion Recommendation". '
    "Its influences are IFIVs, which are first-order estimates.",
    "baseline": 'The grader of Tangseng, Yamaguchi and Okatani, "Recommending Outfits from '
    'Personal Closet". It scores outfits from their raw photos, and gives no reasons.',
}


def paper_layout(corpus: Corpus, only: Feature | None = None) -> PaperLayout:
    """The paper's grader on both features, or on one."""
    unused = {feature.value: 0 for feature in FEATURES if only not in (None, feature)}
    return replace(PaperLayout(corpus.rack.features.shapes.shape[1]), **unused)


def baseline_layout(corpus: Corpus) -> BaselineLayout:
    """The 2018 grader."""
    return BaselineLayout(corpus.rack.features.shapes.shape[1])


def fit_slotted(
    corpus: Corpus,
    out: Path,
    layout: PaperLayout | BaselineLayout,
    *,
    schedule: Schedule | None = None,
    seed: int = 0,
    device: str = "cpu",
    progress: Progress = silent,
) -> Validation:
    """Fit, calibrate and write the grader that a layout describes."""
    is_paper = isinstance(layout, PaperLayout)
    schedule = schedule or (PAPER_SCHEDULE if is_paper else BASELINE_SCHEDULE)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = (
            PaperNetwork(layout) if isinstance(layout, PaperLayout) else BaselineNetwork(layout)
        )
        logits, labels = fit_network(network.to(_device(device)), corpus, schedule, seed, progress)
    validation = Validation(auc(logits, labels), len(corpus.valid), int(np.sum(~labels)))
    config = ModelConfig(
        "paper" if is_paper else "baseline",
        corpus.recipe,
        fit_temperature(logits, labels),
        largest_outfit=int(outfit_sizes(corpus.train).max()),
        settings={"layout": asdict(layout), "schedule": asdict(schedule), "seed": seed},
    )
    about = _about(config, corpus)
    card = model_card(config, corpus, corpus.train, validation, seed=seed, about=about)
    with writing_model(out, config, card=card, photos=corpus.photos(corpus.train)) as draft:
        (draft / WEIGHTS).write_bytes(save(network.cpu().state_dict()))
    return validation


def _about(config: ModelConfig, corpus: Corpus) -> str:
    unused = [feature for feature in FEATURES if config.settings["layout"].get(feature) == 0]
    return (
        f"{_ABOUT[config.method]}{''.join(f' It does not use {name}.' for name in unused)}\n\n"
        "It has one slot for each part and three for accessories. Of its training outfits, "
        f"{corpus.over_slots:,} had more items than that; a random choice of those took the slots."
    )


def _device(name: str) -> torch.device:
    available = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
    if name.lower() not in available:
        raise SartorError(f"PyTorch cannot use device {name!r} here. Use {' or '.join(available)}.")
    return torch.device(name.lower())
