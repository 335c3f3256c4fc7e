"""Stores an exported classifier in the other ways that Hugging Face ONNX folders come."""

import shutil
import sys
from pathlib import Path

import onnx
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.float16 import convert_float_to_float16

source = Path(sys.argv[1])


def folder(name):
    target = source.with_name(name)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("model.onnx", "misnomer.json"))
    (target / "onnx").mkdir()
    return target / "onnx"


def graph():
    return onnx.load(source / "model.onnx")


onnx.save(graph(), folder("external") / "model.onnx", save_as_external_data=True, location="model.onnx_data")
onnx.save(convert_float_to_float16(graph()), folder("half") / "model_fp16.onnx")
quantize_dynamic(source / "model.onnx", folder("quantised") / "model_quantized.onnx")

strange = graph()
strange.graph.input.append(onnx.helper.make_tensor_value_info("position_idx", onnx.TensorProto.INT64, ["batch"]))
onnx.save(strange, folder("strange-input") / "model.onnx")
headless = graph()
headless.graph.node.append(onnx.helper.make_node("Identity", ["logits"], ["last_hidden_state"]))
headless.graph.output[0].name = "last_hidden_state"
onnx.save(headless, folder("headless") / "model.onnx")
