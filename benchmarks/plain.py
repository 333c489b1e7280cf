"""The baselines for vision's speed: what a first implementation would do.

    python -m benchmarks.plain [PHOTO...]

Each function loads its network on its first call, so warm it up before timing it.
"""

import sys
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image
from sklearn.cluster import KMeans
from transformers import ResNetConfig, ResNetModel

from sartor.vision.edges import edge_image
from sartor.vision.runtime import thread_count
from scripts.backbones.resnet import IMAGENET_MEAN, IMAGENET_STD
from scripts.photos import mango_photos

SIZE, BATCH = 224, 32
_RESNETS = {
    18: {"layer_type": "basic", "depths": [2, 2, 2, 2], "hidden_sizes": [64, 128, 256, 512]},
    50: {},
}


def plain_recipe(photos: Sequence[Path]) -> tuple[np.ndarray, np.ndarray]:
    """Colors (N, 3, 3) and shape vectors (N, 512) of photos.

    Pillow, a flood-fill mask, scikit-learn's KMeans, OpenCV's Canny and eager float32 ResNet-18.
    """
    colors, shapes = [], []
    for start in range(0, len(photos), BATCH):
        pictures = [_read(photo) for photo in photos[start : start + BATCH]]
        colors += [_three_colors(pixels) for pixels in pictures]
        shapes.append(_embed(18, [np.dstack([edge_image(pixels)] * 3) for pixels in pictures]))
    return np.stack(colors), np.concatenate(shapes)


def resnet50_passes(count: int = 5) -> np.ndarray:
    """Eager float32 ResNet-50 on one batch of pictures, with no time spent on reading them."""
    return _embed(50, [np.zeros((SIZE, SIZE, 3), np.uint8)] * count)


def _read(photo: Path) -> np.ndarray:
    with Image.open(photo) as image:
        return np.array(image.convert("RGB").resize((SIZE, SIZE)))


def _three_colors(pixels: np.ndarray) -> np.ndarray:
    backdrop = np.zeros((SIZE + 2, SIZE + 2), np.uint8)
    cv2.floodFill(pixels, backdrop, (0, 0), 0, (3,) * 3, (3,) * 3, cv2.FLOODFILL_MASK_ONLY)
    item = pixels[backdrop[1:-1, 1:-1] == 0]
    samples = item if len(item) >= 3 else pixels.reshape(-1, 3)
    return KMeans(3, random_state=0).fit(samples.astype(np.float32)).cluster_centers_


def _embed(depth: int, pictures: list[np.ndarray]) -> np.ndarray:
    batch = ((np.stack(pictures) / 255 - IMAGENET_MEAN) / IMAGENET_STD).astype(np.float32)
    with torch.inference_mode():
        inputs = torch.from_numpy(batch).permute(0, 3, 1, 2).contiguous()
        return _resnet(depth)(inputs).pooler_output.flatten(1).numpy()


@cache
def _resnet(depth: int) -> ResNetModel:
    """With random weights, which take as long as trained ones."""
    torch.set_num_threads(thread_count())
    return ResNetModel(ResNetConfig(**_RESNETS[depth])).eval()


def main() -> None:
    photos = list(map(Path, sys.argv[1:])) or [x.path for x in mango_photos("valid")[:128]]
    plain_recipe(photos[:1])
    resnet50_passes()
    start = time.perf_counter()
    plain_recipe(photos)
    middle = time.perf_counter()
    resnet50_passes()
    print(f"The plain recipe: {len(photos) / (middle - start):.1f} photos a second")
    print(f"Five passes of ResNet-50: {time.perf_counter() - middle:.2f} s")


if __name__ == "__main__":
    main()
