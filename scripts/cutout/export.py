"""Step 3: write the shipped 8-bit network. Usage: python -m scripts.cutout.export WORK"""

import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnxruntime import quantization

from sartor.vision.cutout import SIDE, WEIGHTS, network_input
from scripts.cutout.network import CutoutNetwork
from scripts.cutout.samples import Sampler, Shelf

CALIBRATION_PICTURES = 64


class Calibration(quantization.CalibrationDataReader):
    """Pictures that fix the scales in advance, so that no photo's mask depends on another photo."""

    def __init__(self, sampler: Sampler) -> None:
        rng = np.random.default_rng(0)
        pictures = (sampler.draw(rng)[0] for _ in range(CALIBRATION_PICTURES))
        self.inputs = ({"pixels": network_input(picture)[None]} for picture in pictures)

    def get_next(self) -> dict[str, NDArray[np.float32]] | None:
        return next(self.inputs, None)


def main(work: Path) -> None:
    network = CutoutNetwork().eval()
    network.load_state_dict(torch.load(work / "checkpoint.pt")["network"])
    example = (torch.zeros(1, 3, SIDE, SIDE),)
    program = torch.onnx.export(
        network, example, input_names=["pixels"], output_names=["logits"], verbose=False
    )
    model = program.model_proto
    # The exporter notes each node's source file and line, which are of this machine only.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]
    onnx.save(model, work / "float.onnx")
    quantization.quantize_static(
        work / "float.onnx",
        work / "cutout.onnx",
        Calibration(Sampler(Shelf.read(work / "labels", held_out=True))),
        per_channel=True,
        # Processors without VNNI sum products in 16 bits, which 7-bit weights cannot overflow.
        reduce_range=True,
        activation_type=quantization.QuantType.QUInt8,
        op_types_to_quantize=["Conv", "Add", "Relu", "MaxPool", "Resize"],
    )
    WEIGHTS.write_bytes((work / "cutout.onnx").read_bytes())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
