"""Export each backbone's graph, with activation ranges measured on training photos.

    python -m scripts.backbones [NAME...]

New ranges change the shape vectors slightly: raise the recipes' version and train again.
"""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnxruntime import InferenceSession

from sartor.features import Recipe
from sartor.vision import recipes
from sartor.vision.backbones import GRAPHS, find_checkpoint
from sartor.vision.binding import bind
from sartor.vision.cutout import cut_out
from sartor.vision.photo import load_photo
from sartor.vision.runtime import open_session
from sartor.vision.views import Pixels, network_input, view_of
from scripts.backbones.adaptation import adapt
from scripts.backbones.graph import Graph, Range
from scripts.backbones.resnet import MICROSOFT_50, TIMM_18, resnet
from scripts.backbones.siglip import siglip
from scripts.photos import closet_photos, mango_photos

Network = Callable[[Graph], onnx.ModelProto]

NETWORKS: dict[str, Network] = {
    recipes.SIGLIP: partial(siglip, size=recipes.DEFAULT_RECIPE.size),
    recipes.RESNET_18: partial(resnet, layout=TIMM_18),
    recipes.RESNET_50: partial(resnet, layout=MICROSOFT_50),
}
PHOTOS = 24
"""From each data set. Half measure the ranges, and half check the result."""


def export(name: str) -> None:
    network, checkpoint = NETWORKS[name], find_checkpoint(name)
    views = {recipe.view: sample_views(recipe) for recipe in recipes_of(name)}
    learned = adapt(recipes.DEFAULT_RECIPE.size) if name == recipes.SIGLIP else {}
    watching = Graph(checkpoint, learned)
    exact = bound(network(watching), checkpoint)
    ranges = measure(exact, list(watching.watched), [v for vs in views.values() for v in vs[::2]])
    quantized = network(Graph(checkpoint, learned, ranges))
    onnx.save(quantized, GRAPHS[name])

    rounded = bound(quantized, checkpoint)
    for kind, samples in views.items():
        cosines = [cosine(exact, rounded, view) for view in samples[1::2]]
        print(f"{name}, {kind}: cosine to float32 {np.mean(cosines):.4f}, least {min(cosines):.4f}")


def recipes_of(name: str) -> list[Recipe]:
    if name == recipes.SIGLIP:
        return [recipes.DEFAULT_RECIPE]
    return [recipes.edges_recipe(name), recipes.photo_recipe(name)]


def sample_views(recipe: Recipe) -> list[Pixels]:
    draw = partial(random.Random(0).sample, k=PHOTOS)
    photos = (
        load_photo(x.path) for x in draw(mango_photos("train")) + draw(closet_photos("train"))
    )
    return [view_of(p.pixels, cut_out(p).mask, recipe) for p in photos]


def bound(graph: onnx.ModelProto, checkpoint: Path) -> InferenceSession:
    with TemporaryDirectory() as folder:
        bind(graph.SerializeToString(), checkpoint, Path(folder, "network.onnx"))
        return open_session(Path(folder, "network.onnx"))


def measure(
    session: InferenceSession, names: list[str], views: Sequence[Pixels]
) -> dict[str, Range]:
    """The range of each watched tensor. Its channels are its second axis."""
    seen: dict[str, list[list[np.ndarray]]] = {name: [] for name in names}
    for view in views:
        for name, tensor in zip(
            names, session.run(names, network_input(view, session)), strict=True
        ):
            channels = tensor.swapaxes(0, 1).reshape(tensor.shape[1], -1)
            seen[name].append([channels.min(axis=1), channels.max(axis=1), channels.mean(axis=1)])
    return {name: Range(*np.swapaxes(by_view, 0, 1)) for name, by_view in seen.items()}


def cosine(exact: InferenceSession, rounded: InferenceSession, view: Pixels) -> float:
    a, b = (
        session.run(["vector"], network_input(view, session))[0] for session in (exact, rounded)
    )
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


if __name__ == "__main__":
    for backbone in sys.argv[1:] or NETWORKS:
        export(backbone)
