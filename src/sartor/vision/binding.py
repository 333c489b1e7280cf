"""Joins a weight-free graph and a checkpoint into a network.

A graph takes a `view` and the checkpoint's tensors as inputs, and quantises those itself. Binding
runs that half once, and saves the other half with the results as its weights.
"""

import shutil
from pathlib import Path

import onnx
import onnxruntime
from onnx import GraphProto, ModelProto, NodeProto, ValueInfoProto, helper, numpy_helper
from safetensors import safe_open

from sartor.vision.runtime import provider_for


def bind(graph: bytes, checkpoint: Path, target: Path) -> None:
    """Save the network at `target`, with its weights in a file beside it."""
    model = onnx.load_from_string(graph)
    view, *weights = model.graph.input
    once, each_view = _split(model.graph)
    read = {name for node in each_view for name in node.input}
    prepared = [ValueInfoProto(name=name) for node in once for name in node.output if name in read]

    preparation = helper.make_graph(once, "preparation", weights, prepared, model.graph.initializer)
    constants = _run(_like(model, preparation), checkpoint)
    constants += (tensor for tensor in model.graph.initializer if tensor.name in read)
    network = helper.make_graph(each_view, "network", [view], model.graph.output, constants)
    # Weights in a file of their own are mapped on loading, not parsed and copied.
    data = target.with_suffix(".data")
    onnx.save(_like(model, network), target, save_as_external_data=True, location=data.name)
    shutil.copymode(target, data)  # ONNX makes it private, which would break a shared cache.


def _split(graph: GraphProto) -> tuple[list[NodeProto], list[NodeProto]]:
    """The nodes that need only weights, and those that run for each view."""
    varying, once, each_view = {"view"}, [], []
    for node in graph.node:
        # A weight's DequantizeLinear stays, for it is what marks a product as an integer one.
        if node.op_type == "DequantizeLinear" or varying.intersection(node.input):
            varying.update(node.output)
            each_view.append(node)
        else:
            once.append(node)
    return once, each_view


def _run(model: ModelProto, checkpoint: Path) -> list[onnx.TensorProto]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Fused operations round differently, and an arena would keep every intermediate's memory.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3  # It would warn of each constant that only the network reads.
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, [provider_for("cpu")]
    )
    with safe_open(checkpoint, "numpy") as tensors:
        values = session.run(None, {x.name: tensors.get_tensor(x.name) for x in model.graph.input})
    names = (output.name for output in model.graph.output)
    return list(map(numpy_helper.from_array, values, names))


def _like(model: ModelProto, graph: GraphProto) -> ModelProto:
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
