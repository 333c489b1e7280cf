"""ResNets (He et al. 2015) up to their pooled features, with static int8 scales."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import TensorProto

from scripts.backbones.graph import Graph, Range

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406])
IMAGENET_STD = np.array([0.229, 0.224, 0.225])
CLIPPED = 0.003
"""The share of channels whose extreme on a photo is cut off, for a finer grid."""

Unit = tuple[str, str]
"""The names in a checkpoint of a convolution and its batch norm."""


@dataclass(frozen=True)
class Layout:
    """A ResNet's shape, and how its checkpoint names the units."""

    depths: tuple[int, ...]
    convolutions: int
    """In each block."""
    stem: Unit
    unit: Callable[[int, int, int], Unit]
    shortcut: Callable[[int, int], Unit]


def _hub_unit(name: str) -> Unit:
    return f"resnet.{name}.convolution", f"resnet.{name}.normalization"


TIMM_18 = Layout(
    (2, 2, 2, 2),
    2,
    ("conv1", "bn1"),
    lambda s, b, c: (f"layer{s + 1}.{b}.conv{c + 1}", f"layer{s + 1}.{b}.bn{c + 1}"),
    lambda s, b: (f"layer{s + 1}.{b}.downsample.0", f"layer{s + 1}.{b}.downsample.1"),
)
MICROSOFT_50 = Layout(
    (3, 4, 6, 3),
    3,
    _hub_unit("embedder.embedder"),
    lambda s, b, c: _hub_unit(f"encoder.stages.{s}.layers.{b}.layer.{c}"),
    lambda s, b: _hub_unit(f"encoder.stages.{s}.layers.{b}.shortcut"),
)


@dataclass(frozen=True)
class Grid:
    """The 256 values that a tensor can take, once each channel is divided by its spread."""

    spreads: np.ndarray
    scale: float
    zero: int


@dataclass(frozen=True)
class Activation:
    """A tensor and, in int8, the grid that it lies on."""

    tensor: str
    grid: Grid | None


def resnet(g: Graph, layout: Layout) -> onnx.ModelProto:
    """From an (H, W, 3) picture to the (D,) input of the ImageNet classifier."""
    pixels = g.Sub(g.Cast("view", to=TensorProto.FLOAT), 255 * IMAGENET_MEAN)
    pixels = g.Transpose(g.Unsqueeze(g.Div(pixels, 255 * IMAGENET_STD), [0]), perm=[0, 3, 1, 2])
    # The stem stays in float32: its filters must cancel exactly on a flat backdrop.
    x = _convolve(g, Activation(pixels, None), layout.stem, stride=2, relu=True, pool=True)
    for stage, depth in enumerate(layout.depths):
        for block in range(depth):
            x = _block(g, x, layout, stage, block)
    pooled = g.ReduceMean(x.tensor, [0, 2, 3], keepdims=0)
    return g.finish(["height", "width", 3], g.Mul(pooled, x.grid.spreads) if x.grid else pooled)


def _block(g: Graph, x: Activation, layout: Layout, stage: int, block: int) -> Activation:
    stride = 2 if stage and not block else 1
    *inner, last = (layout.unit(stage, block, index) for index in range(layout.convolutions))
    branch = x
    for unit in inner:
        branch = _convolve(g, branch, unit, stride=stride if unit == inner[-1] else 1, relu=True)
    shortcut = layout.shortcut(stage, block)
    if g.has(f"{shortcut[0]}.weight"):
        x = _convolve(g, x, shortcut, stride=stride, spreads=_spreads(g, _stream(layout, stage)))
    # Tensors that are added must share their spreads.
    spreads = x.grid and x.grid.spreads
    branch = _convolve(g, branch, last, spreads=spreads)
    name = _stream(layout, stage)[block]
    return _snap(g, g.watch(name, g.Relu(g.Add(x.tensor, branch.tensor))), _grid(g, name, spreads))


def _stream(layout: Layout, stage: int) -> list[str]:
    """The names of a stage's residual sums."""
    return [f"sum.{stage}.{block}" for block in range(layout.depths[stage])]


def _convolve(
    g: Graph,
    x: Activation,
    unit: Unit,
    *,
    stride: int = 1,
    relu: bool = False,
    pool: bool = False,
    spreads: np.ndarray | None = None,
) -> Activation:
    """A convolution, with its batch norm and the spreads on both its sides folded in."""
    name, norm = unit
    gain = g.Div(g.weight(f"{norm}.weight"), g.Sqrt(g.Add(g.weight(f"{norm}.running_var"), 1e-5)))
    bias = g.Sub(g.weight(f"{norm}.bias"), g.Mul(g.weight(f"{norm}.running_mean"), gain))
    grid = _grid(g, name, _spreads(g, [name]) if spreads is None else spreads)
    if grid:
        gain, bias = g.Div(gain, grid.spreads), g.Div(bias, grid.spreads)
    kernel = g.Mul(g.weight(f"{name}.weight"), g.Reshape(gain, [-1, 1, 1, 1]))
    if g.ranges and x.grid:
        kernel, bias = _quantized(g, kernel, bias, x.grid, g.ranges[f"{name}.in"])
    pads = [g.value(f"{name}.weight").shape[-1] // 2] * 4
    y = g.Conv(g.watch(f"{name}.in", x.tensor), kernel, bias, strides=[stride] * 2, pads=pads)
    y = g.watch(name, g.Relu(y) if relu else y)
    if pool:
        # Abs changes no value. It keeps ONNX Runtime from pooling in int8, ten times slower.
        y = g.Abs(g.MaxPool(y, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4))
    return _snap(g, y, grid)


def _quantized(g: Graph, kernel: str, bias: str, grid: Grid, inputs: Range) -> tuple[str, str]:
    """A kernel in int8 and its bias in int32, for inputs on a grid."""
    kernel = g.Mul(kernel, g.Reshape(grid.spreads, [-1, 1, 1]))
    whole, scales, lost = g.quantize_weight(kernel, [1, 2, 3])
    mean = inputs.means.mean(axis=0) / grid.spreads
    bias = g.Add(bias, g.MatMul(g.ReduceSum(lost, [2, 3], keepdims=0), mean))
    bias = g.quantize_bias(bias, g.Mul(scales, grid.scale))
    zeros = g.Expand(np.int8(0), g.Shape(scales))
    return g.DequantizeLinear(whole, scales, zeros, axis=0), bias


def _spreads(g: Graph, names: list[str]) -> np.ndarray | None:
    """What to divide each channel by, so that the few large ones do not coarsen the rest."""
    if not g.ranges:
        return None
    peaks = np.max([g.ranges[name].peaks for name in names], axis=0)
    return np.cbrt(np.maximum(peaks, peaks.mean() / 4))


def _grid(g: Graph, name: str, spreads: np.ndarray | None) -> Grid | None:
    if not g.ranges or spreads is None:
        return None
    low = min(np.quantile(g.ranges[name].lows / spreads, CLIPPED), 0)
    scale = float(np.quantile(g.ranges[name].highs / spreads, 1 - CLIPPED) - low) / 255
    return Grid(spreads, scale, round(-low / scale))


def _snap(g: Graph, tensor: str, grid: Grid | None) -> Activation:
    return Activation(g.snap(tensor, grid.scale, grid.zero) if grid else tensor, grid)
