"""SigLIP's vision tower (Zhai et al. 2023) for grey views, in int8."""

import numpy as np
import onnx
from onnx import TensorProto

from scripts.backbones.graph import Graph

PATCH, WIDTH, HEADS, LAYERS, TRAINED_GRID = 16, 768, 12, 12, 14
ZERO = np.uint8(128)


def siglip(g: Graph, size: int) -> onnx.ModelProto:
    """From a (size, size) grey picture to its (768,) pooled embedding, of unit length."""
    x = _tokens(g, size // PATCH)
    for layer in range(LAYERS):
        name = f"vision_model.encoder.layers.{layer}"
        x = g.Add(x, _self_attention(g, _norm(g, x, f"{name}.layer_norm1"), f"{name}.self_attn"))
        x = g.Add(x, _mlp(g, _norm(g, x, f"{name}.layer_norm2"), f"{name}.mlp"))
    x = _pool(g, _norm(g, x, "vision_model.post_layernorm"), "vision_model.head")
    return g.finish([size, size], g.LpNormalization(g.Reshape(x, [WIDTH])))


def _tokens(g: Graph, grid: int) -> str:
    """(T, 768): a token for each patch that is not blank."""
    name = "vision_model.embeddings"
    patches = g.Reshape(g.Cast("view", to=TensorProto.FLOAT), [grid, PATCH, grid, PATCH])
    patches = g.Reshape(g.Transpose(patches, perm=[0, 2, 1, 3]), [grid * grid, PATCH * PATCH])
    # Grey is the same in all three channels, so their kernels add up to one.
    kernel = g.ReduceSum(g.weight(f"{name}.patch_embedding.weight"), [1], keepdims=0)
    kernel = g.Transpose(g.Reshape(kernel, [WIDTH, -1]))
    places = g.weight(f"{name}.position_embedding.weight")
    places = g.Reshape(g.Transpose(places), [1, WIDTH, TRAINED_GRID, TRAINED_GRID])
    places = g.Resize(places, "", "", [1, WIDTH, grid, grid], mode="cubic")
    places = g.Transpose(g.Reshape(places, [WIDTH, -1]))
    places = g.Add(places, g.weight(f"{name}.patch_embedding.bias"))
    darkest = g.ReduceMin(patches, [1], keepdims=0)
    # A wholly blank view keeps every patch, since attention needs at least one.
    kept = g.Or(g.Less(darkest, 255.0), g.Equal(darkest, g.ReduceMin(darkest)))
    patches, places = (g.Compress(rows, kept, axis=0) for rows in (patches, places))
    return g.Add(g.MatMul(g.Sub(g.Div(patches, 127.5), 1.0), kernel), places)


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
    peaks = np.abs(g.ranges[key]).max(axis=0)
    rows = np.concatenate([g.value(f"{layer}weight") for layer in layers])
    smoothing = np.sqrt(np.maximum(peaks, np.median(peaks) / 100) / np.abs(rows).max(axis=0))
    x, weight = g.Div(x, smoothing), g.Mul(weight, g.Unsqueeze(smoothing, [1]))
    whole, scales = g.quantize_weight(weight, [0])
    # Each token has its own scale, for a few tokens run far larger than the rest too.
    step = g.Div(g.ReduceMax(g.Abs(x), [1]), 127.0)
    x = g.DequantizeLinear(g.QuantizeLinear(g.Div(x, step), 1.0, ZERO), 1.0, ZERO)
    return g.Add(g.Mul(g.MatMul(x, g.DequantizeLinear(whole, scales, axis=1)), step), bias)
