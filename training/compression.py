"""Shrinks a model without changing its answers: the weights are rounded first, and then stored in the fewest bits."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from .networks import Network

SMALL = 1024
SHARED = "embeddings.bin"


@torch.no_grad()
def round_embeddings(network: Network) -> None:
    """Makes each embedding a row of 8-bit integers times a scale. The scale is short enough that this is exact."""
    table = network.encoder.tokens.weight
    scale = (table.abs().amax(1, keepdim=True) / 127).half().float().clamp(min=2**-14)
    table.copy_((table / scale).round().clamp(-127, 127) * scale)


def compress(model: onnx.ModelProto) -> None:
    """ONNX Runtime expands these weights again once, when it loads the graph."""
    graph = model.graph
    nodes, stored = [], []
    for initializer in graph.initializer:
        name, values = initializer.name, numpy_helper.to_array(initializer)
        if values.dtype != np.float32 or values.size < SMALL:
            stored.append(initializer)
            continue
        scale = np.maximum(np.abs(values).max(-1, keepdims=True) / 127, 2**-14).astype(np.float16).astype(np.float32)
        integers = np.round(values / scale).clip(-127, 127).astype(np.int8)
        if np.array_equal(integers * scale, values):
            stored += [
                numpy_helper.from_array(integers, f"{name}.int8"),
                numpy_helper.from_array(scale, f"{name}.scale"),
            ]
            nodes.append(helper.make_node("Cast", [f"{name}.int8"], [f"{name}.unscaled"], to=TensorProto.FLOAT))
            nodes.append(helper.make_node("Mul", [f"{name}.unscaled", f"{name}.scale"], [name]))
        elif np.array_equal(values.astype(np.float16), values):
            stored.append(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            nodes.append(helper.make_node("Cast", [f"{name}.half"], [name], to=TensorProto.FLOAT))
        else:
            stored.append(initializer)
    graph.CopyFrom(helper.make_graph([*nodes, *graph.node], graph.name, graph.input, graph.output, stored))


def share_embeddings(encoder: Path, decoder: Path) -> None:
    """The decoder's table is the first rows of the encoder's, so both graphs read it from one file."""
    models = {file: onnx.load(file) for file in (encoder, decoder)}
    table = next(it.raw_data for it in models[encoder].graph.initializer if it.name.endswith("tokens.weight.int8"))
    (encoder.parent / SHARED).write_bytes(table)
    for file, model in models.items():
        for tensor in model.graph.initializer:
            if len(tensor.raw_data) >= SMALL and table.startswith(tensor.raw_data):
                external_data_helper.set_external_data(tensor, SHARED, 0, len(tensor.raw_data))
                tensor.ClearField("raw_data")
        file.write_bytes(model.SerializeToString())
