"""ResNets (He et al. 2015) up to their pooled features, with static int8 scales."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import TensorProto

from scripts.backbones.graph import Graph

IMAGENET_MEAN = np.array([0.485, 0.456, 0.406])
IMAGENET_STD = np.array([0.229, 0.224, 0.225])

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
class Activation:
    """A tensor and, in int8, the grid that it lies on."""

    tensor: str
    scale: float = 0.0
    zero: np.uint8 | None = None


def resnet(g: Graph, layout: Layout) -> onnx.ModelProto:
    """From an (H, W, 3) picture to the (D,) input of the ImageNet classifier."""
    pixels = g.Sub(g.Cast("view", to=TensorProto.FLOAT), 255 * IMAGENET_MEAN)
    pixels = g.Transpose(g.Unsqueeze(g.Div(pixels, 255 * IMAGENET_STD), [0]), perm=[0, 3, 1, 2])
    x = _convolve(g, _quantize(g, "pixels", pixels), layout.stem, stride=2, relu=True)
    pooled = g.MaxPool(x.tensor, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    x = _snap(g, pooled, x.scale, x.zero)
    for stage, depth in enumerate(layout.depths):
        for block in range(depth):
            x = _block(g, x, layout, stage, block)
    return g.finish(["height", "width", 3], g.ReduceMean(x.tensor, [0, 2, 3], keepdims=0))


def _block(g: Graph, x: Activation, layout: Layout, stage: int, block: int) -> Activation:
    stride = 2 if stage and not block else 1
    last = layout.convolutions - 1
    branch = x
    for index in range(layout.convolutions):
        unit = layout.unit(stage, block, index)
        branch = _convolve(g, branch, unit, stride if index == last - 1 else 1, relu=index < last)
    shortcut = layout.shortcut(stage, block)
    if g.has(f"{shortcut[0]}.weight"):
        x = _convolve(g, x, shortcut, stride, relu=False)
    return _quantize(g, f"sum.{stage}.{block}", g.Relu(g.Add(x.tensor, branch.tensor)))


def _convolve(g: Graph, x: Activation, unit: Unit, stride: int, *, relu: bool) -> Activation:
    """A convolution with its batch norm folded in."""
    convolution, norm = unit
    gain = g.Div(g.weight(f"{norm}.weight"), g.Sqrt(g.Add(g.weight(f"{norm}.running_var"), 1e-5)))
    kernel = g.Mul(g.weight(f"{convolution}.weight"), g.Reshape(gain, [-1, 1, 1, 1]))
    bias = g.Sub(g.weight(f"{norm}.bias"), g.Mul(g.weight(f"{norm}.running_mean"), gain))
    channels, *_, side = g.value(f"{convolution}.weight").shape
    if g.ranges:
        whole, scales = g.quantize_weight(kernel, [1, 2, 3])
        kernel = g.DequantizeLinear(whole, scales, np.zeros(channels, np.int8), axis=0)
        scales = g.Mul(scales, x.scale)
        bias = g.Cast(g.Round(g.Div(bias, scales)), to=TensorProto.INT32)
        bias = g.DequantizeLinear(bias, scales, axis=0)
    y = g.Conv(x.tensor, kernel, bias, strides=[stride] * 2, pads=[side // 2] * 4)
    return _quantize(g, f"{convolution}.out", g.Relu(y) if relu else y)


def _quantize(g: Graph, name: str, tensor: str) -> Activation:
    if not g.ranges:
        return Activation(g.watch(name, tensor))
    low, high = min(g.ranges[name].min(), 0), g.ranges[name].max()
    scale = float(high - low) / 255
    return _snap(g, tensor, scale, np.uint8(round(-low / scale)))


def _snap(g: Graph, tensor: str, scale: float, zero: np.uint8 | None) -> Activation:
    if not g.ranges:
        return Activation(tensor)
    whole = g.QuantizeLinear(tensor, scale, zero)
    return Activation(g.DequantizeLinear(whole, scale, zero), scale, zero)
