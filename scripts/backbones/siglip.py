"""SigLIP's vision tower (Zhai et al. 2023) for grey views, in int8."""

import cv2
import numpy as np
import onnx
from onnx import TensorProto

from scripts.backbones.graph import Graph

PATCH, WIDTH, HEADS, LAYERS, TRAINED_GRID = 16, 768, 12, 12, 14
PLACES = "places"
# SigLIP learned to use these four places as scratch space (Darcet et al. 2023): their embeddings
# are up to ten times as long as the rest. Resizing the grid would smear them over the picture.
REGISTERS = ((2, 13), (3, 13), (10, 13), (11, 13))


def siglip(g: Graph, size: int) -> onnx.ModelProto:
    """From a (size, size) grey picture to its (768,) pooled embedding, of unit length."""
    x = _tokens(g, size // PATCH)
    for layer in range(LAYERS):
        name = f"vision_model.encoder.layers.{layer}"
        x = g.Add(x, _self_attention(g, _norm(g, x, f"{name}.layer_norm1"), f"{name}.self_attn"))
        x = g.Add(x, _mlp(g, _norm(g, x, f"{name}.layer_norm2"), f"{name}.mlp"))
    x = _pool(g, _norm(g, x, "vision_model.post_layernorm"), "vision_model.head")
    return g.finish([size, size], g.LpNormalization(g.Reshape(x, [WIDTH])))


def first_places(trained: np.ndarray, grid: int) -> np.ndarray:
    """(grid * grid + 4, 768): position embeddings for a smaller grid, then the registers'."""
    plane = trained.reshape(TRAINED_GRID, TRAINED_GRID, WIDTH).copy()
    registers = [plane[place].copy() for place in REGISTERS]
    for row, column in REGISTERS[::2]:
        plane[row - 1 : row + 3, column] = np.linspace(*plane[[row - 1, row + 2], column], 4)
    resized = [
        cv2.resize(channel, (grid, grid), interpolation=cv2.INTER_CUBIC)
        for channel in plane.transpose(2, 0, 1)
    ]
    return np.vstack([np.reshape(resized, (WIDTH, -1)).T, *registers])


def _tokens(g: Graph, grid: int) -> str:
    """(T, 768): a token for each patch, then the registers, which are shown a white one."""
    name = "vision_model.embeddings.patch_embedding"
    patches = g.Reshape(g.Cast("view", to=TensorProto.FLOAT), [grid, PATCH, grid, PATCH])
    patches = g.Reshape(g.Transpose(patches, perm=[0, 2, 1, 3]), [grid * grid, PATCH * PATCH])
    patches = g.Pad(g.Sub(g.Div(patches, 127.5), 1.0), [0, 0, len(REGISTERS), 0], 1.0)
    # Grey is the same in all three channels, so their kernels add up to one.
    kernel = g.ReduceSum(g.weight(f"{name}.weight"), [1], keepdims=0)
    kernel = g.Transpose(g.Reshape(kernel, [WIDTH, -1]))
    return g.Add(g.MatMul(patches, kernel), g.Add(g.learned[PLACES], g.weight(f"{name}.bias")))


def _self_attention(g: Graph, x: str, name: str) -> str:
    projected = _linear(g, x, *(f"{name}.{role}_proj." for role in "qkv"))
    return _linear(
        g, _attend(g, *g.Split(projected, axis=1, num_outputs=3, outputs=3)), f"{name}.out_proj."
    )


def _attend(g: Graph, queries: str, keys: str, values: str) -> str:
    def by_head(rows: str, order: list[int]) -> str:
        return g.Transpose(g.Reshape(rows, [-1, HEADS, WIDTH // HEADS]), perm=order)

    scores = g.MatMul(by_head(queries, [1, 0, 2]), by_head(keys, [1, 2, 0]))
    shares = g.Softmax(g.Mul(scores, (WIDTH // HEADS) ** -0.5))
    mixed = g.MatMul(shares, by_head(values, [1, 0, 2]))
    return g.Reshape(g.Transpose(mixed, perm=[1, 0, 2]), [-1, WIDTH])


def _pool(g: Graph, x: str, name: str) -> str:
    """(1, 768): a learned probe attends to every token."""
    projection = f"{name}.attention.in_proj_"
    probe = g.Reshape(g.weight(f"{name}.probe"), [1, WIDTH])
    query = g.Gemm(probe, g.weight(f"{projection}weight"), g.weight(f"{projection}bias"), transB=1)
    _, keys, values = g.Split(_linear(g, x, projection), axis=1, num_outputs=3, outputs=3)
    pooled = _attend(g, g.Slice(query, [0], [WIDTH], [1]), keys, values)
    x = _linear(g, pooled, f"{name}.attention.out_proj.")
    return g.Add(x, _mlp(g, _norm(g, x, f"{name}.layernorm"), f"{name}.mlp"))


def _mlp(g: Graph, x: str, name: str) -> str:
    return _linear(g, g.Gelu(_linear(g, x, f"{name}.fc1."), approximate="tanh"), f"{name}.fc2.")


def _norm(g: Graph, x: str, name: str) -> str:
    return g.LayerNormalization(
        x, g.weight(f"{name}.weight"), g.weight(f"{name}.bias"), epsilon=1e-6
    )


def _linear(g: Graph, x: str, *layers: str) -> str:
    """Dense layers that share an input, as one product."""
    weight = g.Transpose(g.Concat(*(g.weight(f"{layer}weight") for layer in layers), axis=0))
    bias = g.Concat(*(g.weight(f"{layer}bias") for layer in layers), axis=0)
    key = f"{layers[0]}in"
    if not g.ranges:
        return g.Add(g.MatMul(g.watch(key, x), weight), bias)
    # A few channels run far larger than the rest. Moving half of that range into the weights
    # (SmoothQuant, Xiao et al. 2023) leaves both sides easy to round.
    peaks = g.ranges[key].peaks
    rows = np.concatenate([g.value(f"{layer}weight") for layer in layers])
    smoothing = np.sqrt(np.maximum(peaks, np.median(peaks) / 100) / np.abs(rows).max(axis=0))
    x, weight = g.Div(x, smoothing), g.Mul(weight, g.Unsqueeze(smoothing, [1]))
    whole, scales, lost = g.quantize_weight(weight, [0])
    bias = g.Add(bias, g.MatMul(g.ranges[key].means.mean(axis=0) / smoothing, lost))
    zeros = g.Expand(np.int8(0), g.Shape(scales))
    weight = g.DequantizeLinear(whole, scales, zeros, axis=1)
    # The second dense layer of a block meets tokens far larger than the rest, and the head sees
    # too few rows to measure. Elsewhere one fixed scale is as exact, and quicker.
    if key.endswith("fc2.in") or ".head." in key:
        step = g.Div(g.ReduceMax(g.Abs(x), [1]), 127.0)
        return g.Add(g.Mul(g.MatMul(g.snap(g.Div(x, step), 1.0, 128), weight), step), bias)
    low, high = (g.ranges[key].lows / smoothing).min(), (g.ranges[key].highs / smoothing).max()
    scale = float(high - low) / 255
    x = g.snap(x, scale, round(-low / scale))
    return g.Gemm(x, weight, g.quantize_bias(bias, g.Mul(scales, scale)))
