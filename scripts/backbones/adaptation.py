"""Adapts SigLIP to a third of its tokens, by teaching it its own answers at full size.

Only the places, the biases and the layer norms learn. They reach the graph as small corrections
to the published weights.
"""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import SiglipVisionModel

from sartor.vision.cutout import cut_out
from sartor.vision.photo import load_photo
from sartor.vision.recipes import SIGLIP
from sartor.vision.views import Pixels, grey_view
from scripts.backbones.siglip import PATCH, PLACES, TRAINED_GRID, WIDTH, first_places
from scripts.photos import closet_photos, mango_photos

PHOTOS = 400
"""From each data set."""
EPOCHS, BATCH = 3, 8
PLACES_RATE, OTHER_RATE = 4e-3, 6e-4


def adapt(size: int) -> dict[str, np.ndarray]:
    """Corrections by tensor name; and, as `PLACES`, the position embeddings for views of `size`."""
    torch.manual_seed(0)
    tower = SiglipVisionModel.from_pretrained(SIGLIP).requires_grad_(False)
    for weight in tower.parameters():
        if weight.ndim == 2:
            weight.data = weight.data.bfloat16()
    small, large = _views([size, TRAINED_GRID * PATCH])
    with torch.no_grad(), torch.autocast("cpu"):
        targets = torch.cat([tower(views).pooler_output for views in large.split(BATCH)])

    published = {name: w.clone() for name, w in tower.named_parameters() if w.ndim == 1}
    learners = {name: tower.get_parameter(name).requires_grad_() for name in published}
    trained = tower.embeddings.position_embedding.weight.float().numpy()
    places = nn.Parameter(torch.from_numpy(first_places(trained, size // PATCH)))
    _fit(tower, places, list(learners.values()), small, targets.float())
    corrections = {f"vision_model.{name}": w - published[name] for name, w in learners.items()}
    return {name: w.detach().numpy() for name, w in {**corrections, PLACES: places}.items()}


def _views(sizes: Sequence[int]) -> list[Tensor]:
    """(N, 3, size, size) in [-1, 1] for each size."""
    draw = random.Random(1).sample
    views: list[list[Pixels]] = []
    for labelled in draw(mango_photos("train"), PHOTOS) + draw(closet_photos("train"), PHOTOS):
        photo = load_photo(labelled.path)
        mask = cut_out(photo).mask
        views.append([grey_view(photo.pixels, mask, size) for size in sizes])
    stacks = (torch.from_numpy(np.stack(same)) for same in zip(*views, strict=True))
    return [(stack / 127.5 - 1)[:, None].expand(-1, 3, -1, -1) for stack in stacks]


def _fit(
    tower: nn.Module, places: Tensor, others: list[Tensor], views: Tensor, targets: Tensor
) -> None:
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(views)).split(BATCH)]
    optimizer = torch.optim.Adam([{"params": [places]}, {"params": others}], betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, [PLACES_RATE, OTHER_RATE], len(batches), pct_start=0.1, cycle_momentum=False
    )
    for step, rows in enumerate(batches):
        with torch.autocast("cpu"):
            vectors = _embed(tower, places, views[rows])
        loss = 1 - functional.cosine_similarity(vectors.float(), targets[rows]).mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_([places, *others], 1.0)
        optimizer.step()
        schedule.step()
        print(f"step {step + 1} of {len(batches)}: cosine {1 - loss.item():.3f}", flush=True)


def _embed(tower: nn.Module, places: Tensor, views: Tensor) -> Tensor:
    """What the exported graph computes: the view's patches, then a blank one for each register."""
    patches = tower.embeddings.patch_embedding(views).flatten(2).mT
    blank = tower.embeddings.patch_embedding(torch.ones(1, 3, PATCH, PATCH)).view(1, 1, WIDTH)
    registers = blank.expand(len(views), len(places) - patches.shape[1], -1)
    tokens = tower.encoder(torch.cat([patches, registers], dim=1) + places).last_hidden_state
    return tower.head(tower.post_layernorm(tokens))
