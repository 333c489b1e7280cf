"""A small builder of weight-free ONNX graphs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

OPSET = 21
# Without VNNI, x86 adds pairs of uint8 x int8 products in 16 bits. 2 x 255 x 64 still fits, so
# with weights this small every processor gets the exact sum, from its fastest kernel.
WEIGHT_LIMIT = 64.0


@dataclass(frozen=True)
class Range:
    """What a tensor held on the sample photos. Each array is (photos, channels)."""

    lows: np.ndarray
    highs: np.ndarray
    means: np.ndarray

    @property
    def peaks(self) -> np.ndarray:
        """(channels,) the greatest magnitude of each."""
        return np.maximum(self.highs, -self.lows).max(axis=0)


class Graph:
    """Collects nodes: `g.Add(x, 1.0)` adds one and returns the name of its output.

    Without `ranges` a network builds itself in float32 and calls `watch` on each tensor that it
    would quantise. With them, it builds itself in int8. `learned` holds what the project
    trained: an entry named like a tensor of the checkpoint is added to it.
    """

    def __init__(
        self,
        checkpoint: Path,
        learned: Mapping[str, np.ndarray],
        ranges: Mapping[str, Range] | None = None,
    ) -> None:
        self.learned = learned
        self.ranges = ranges
        self.watched: dict[str, str] = {}
        self._tensors = safe_open(checkpoint, "numpy")
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[object, TensorProto] = {}
        self._weights: dict[str, onnx.ValueInfoProto] = {}

    def __getattr__(self, operator: str) -> Callable[..., Any]:
        def add(*inputs: Any, outputs: int = 1, **attributes: Any) -> str | list[str]:
            names = [f"t{len(self._nodes)}.{output}" for output in range(outputs)]
            sources = [x if isinstance(x, str) else self._constant(x) for x in inputs]
            self._nodes.append(helper.make_node(operator, sources, names, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def has(self, name: str) -> bool:
        """Whether the checkpoint holds a tensor."""
        return name in self._tensors.keys()  # noqa: SIM118 (not a dict)

    def value(self, name: str) -> np.ndarray:
        return self._tensors.get_tensor(name)

    def weight(self, name: str) -> str:
        """An input that binding fills with the checkpoint's tensor of this name."""
        shape = self._tensors.get_slice(name).get_shape()
        self._weights[name] = helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
        return self.Add(name, self.learned[name]) if name in self.learned else name

    def watch(self, name: str, tensor: str) -> str:
        if not self.ranges:
            self.watched[name] = tensor
        return tensor

    def quantize_weight(self, weight: str, other_axes: list[int]) -> tuple[str, str, str]:
        """A weight as int8, one scale for each output channel, and what the rounding lost.

        The loss times the layer's mean input goes back into the bias (Nagel et al. 2019).
        """
        peak = self.ReduceMax(self.Abs(weight), other_axes)
        scale = self.Div(self.Max(peak, 1e-8), WEIGHT_LIMIT)
        whole = self.Round(self.Div(weight, scale))
        lost = self.Sub(weight, self.Mul(whole, scale))
        return self.Cast(whole, to=TensorProto.INT8), self.Reshape(scale, [-1]), lost

    def quantize_bias(self, bias: str, steps: str) -> str:
        """A bias as int32, in the steps of the sums that it joins."""
        whole = self.Cast(self.Round(self.Div(bias, steps)), to=TensorProto.INT32)
        return self.DequantizeLinear(whole, steps, axis=0)

    def snap(self, tensor: str, scale: float, zero: int) -> str:
        """Round to 256 levels. ONNX Runtime makes an integer kernel of what reads the result."""
        whole = self.QuantizeLinear(tensor, scale, np.uint8(zero))
        return self.DequantizeLinear(whole, scale, np.uint8(zero))

    def finish(self, view_shape: list[int | str], vector: str) -> onnx.ModelProto:
        """The graph from a uint8 `view` to its `vector`, and to whatever is watched."""
        outputs = {"vector": vector, **self.watched}
        nodes = [
            *self._nodes,
            *(helper.make_node("Identity", [t], [n]) for n, t in outputs.items()),
        ]
        graph = helper.make_graph(
            nodes,
            "backbone",
            [
                helper.make_tensor_value_info("view", TensorProto.UINT8, view_shape),
                *self._weights.values(),
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            list(self._constants.values()),
        )
        return helper.make_model(
            graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=10
        )

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        key = (array.dtype, array.shape, array.tobytes())
        if key not in self._constants:
            self._constants[key] = numpy_helper.from_array(array, f"c{len(self._constants)}")
        return self._constants[key].name
