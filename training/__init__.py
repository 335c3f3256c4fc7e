"""Trains Misnomer's models on the tensors that `misnomer extract` writes, and exports them to ONNX."""

import os

# Batches come in many shapes, and on a CPU oneDNN would keep gigabytes of kernels for them.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
