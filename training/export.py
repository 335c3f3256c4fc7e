"""Turns a checkpoint into a model folder."""

import argparse
import io
import json
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from .batches import Examples
from .checkpoint import Checkpoint, load_checkpoint
from .compression import compress, round_embeddings, share_embeddings
from .networks import Matcher, Network, Writer
from .tensors import LEAF_WIDTH, PAD, PATH_WIDTH, Corpus, read_corpus

EMBEDDING = "network.encoder.tokens.weight"
LABELS = {"defect": ["safe", "defective"], "clone": ["different", "clone"]}

# The axes that vary. Sizes in the examples below differ from each other, so that none is mistaken for another.
AXES = {
    "tokens": ["batch", "length"],
    "lengths": ["batch"],
    "leaves": ["leaf_count"],
    "paths": ["path_count"],
    "contexts": ["context_count"],
    "bags": ["batch", "length"],
    "probabilities": ["batch"],
    "memory": ["batch", "length"],
    "mask": ["batch", "length"],
    "state": ["batch"],
    "vectors": ["batch"],
    "first": ["batch"],
    "second": ["batch"],
    "seating": ["batch", "beam"],
    "seats": ["rows"],
    "previous": ["rows"],
    "last_state": ["rows"],
    "log_probabilities": ["rows"],
    "next_state": ["rows"],
}
SHAPES = {
    "tokens": (2, 7),
    "lengths": (2,),
    "leaves": (4, LEAF_WIDTH),
    "paths": (6, PATH_WIDTH),
    "contexts": (11, 3),
    "bags": (2, 7),
}


class Graph(nn.Module):
    """One function of a network, as the module that the exporter wants. Ids arrive as int32."""

    def __init__(self, network: Network, function: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self.function = network, function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*(value if value.is_floating_point() else value.long() for value in inputs))


def write_graph(graph: Graph, inputs: dict[str, Tensor], outputs: list[str], file: Path) -> None:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter maps an LSTM to ONNX's own operator, with any batch size and length.
        torch.onnx.export(
            graph.eval(),
            tuple(inputs.values()),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: dict(enumerate(AXES[name])) for name in [*inputs, *outputs]},
        )
    model = onnx.load_from_string(buffer.getvalue())
    compress(model)
    onnx.checker.check_model(model)
    onnx.save(model, file)


@torch.no_grad()
def write_graphs(network: Network, folder: Path) -> None:
    inputs = {name: torch.ones(SHAPES[name], dtype=torch.int32) for name in network.encoder.inputs}
    if isinstance(network, Writer):
        write_graph(Graph(network, network.encode), inputs, ["memory", "mask", "state"], folder / "model.onnx")
        memory, mask, state = Graph(network, network.encode)(*inputs.values())
        write_decoder(network, memory, mask, state, folder / "decoder.onnx")
        share_embeddings(folder / "model.onnx", folder / "decoder.onnx")
    elif isinstance(network, Matcher):
        write_graph(Graph(network, network.vectors), inputs, ["vectors"], folder / "model.onnx")
        vectors = Graph(network, network.vectors)(*inputs.values())
        head = Graph(network, lambda first, second: network.compare(first, second).softmax(-1))
        write_graph(head, {"first": vectors, "second": vectors.clone()}, ["probabilities"], folder / "head.onnx")
    else:
        graph = Graph(network, lambda *given: network(*given).softmax(-1))
        write_graph(graph, inputs, ["probabilities"], folder / "model.onnx")


def write_decoder(network: Writer, memory: Tensor, mask: Tensor, state: Tensor, file: Path) -> None:
    """
    One step for each unfinished sequence. `seating` lists the sequences that attend to each row of the memory, and
    `seats` is each one's place in that table: gathering the memory for each sequence would cost more than the step.
    """

    def step(
        memory: Tensor, mask: Tensor, seating: Tensor, seats: Tensor, previous: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor]:
        steps, state = network.advance(previous[:, None], state)
        attended = network.attend(steps[:, 0][seating], memory, mask).flatten(0, 1)[seats]
        return network.logits(steps[:, 0], attended).log_softmax(-1), state

    seating = torch.tensor([[0, 0, 0, 0], [1, 2, 0, 0]], dtype=torch.int32)
    seats = torch.tensor([0, 4, 5], dtype=torch.int32)
    inputs = {"memory": memory, "mask": mask, "seating": seating, "seats": seats, "previous": seats // 4}
    inputs["last_state"] = state[[0, 1, 1]]
    write_graph(Graph(network, step), inputs, ["log_probabilities", "next_state"], file)


def export(checkpoint: Checkpoint, folder: Path, described: dict[str, Any]) -> None:
    """`described` holds the manifest's fields that training can't know, such as the description."""
    folder.mkdir(parents=True, exist_ok=True)
    round_embeddings(checkpoint.network)
    write_graphs(checkpoint.network, folder)
    header, vocabulary = checkpoint.header, checkpoint.vocabulary
    words = {
        "tokens": vocabulary.tokens,
        "frequencies": vocabulary.frequencies,
        "drift": [round(distance, 3) for distance in checkpoint.drift],
        **({"nodes": vocabulary.nodes} if header["input"]["kind"] == "paths" else {}),
    }
    (folder / "vocabulary.json").write_text(json.dumps(words, separators=(",", ":")) + "\n")
    labels = {"labels": LABELS[header["task"]]} if header["task"] in LABELS else {}
    manifest = {"formatVersion": 1, "name": folder.name, "description": "", **labels, **described, **header}
    if not labels:
        manifest["outputs"] = vocabulary.outputs
    (folder / "misnomer.json").write_text(json.dumps({**manifest, "embedding": EMBEDDING}, indent=2) + "\n")


@torch.no_grad()
def reference_answers(checkpoint: Checkpoint, corpus: Corpus) -> list[dict[str, Any]]:
    """PyTorch's answer to each example, alone in its batch, for checking the exported model against."""
    examples = Examples(corpus, checkpoint.vocabulary, torch.device("cpu"))
    answers = []
    for row in torch.arange(len(corpus.ids)).split(1):
        given, probability = checkpoint.network.answer(examples.batch(row, None))
        answer = given[0].tolist()
        if corpus.decodes:
            answer = [checkpoint.vocabulary.tokens[word] for word in answer if word != PAD]
        answers.append({"id": corpus.ids[int(row)], "answer": answer, "probability": float(probability)})
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("folder", type=Path, help="where it has a manifest, that keeps its description and labels")
    parser.add_argument("--reference", type=Path, nargs=2, metavar=("TENSORS", "JSONL"), help="write PyTorch's answers")
    given = parser.parse_args()
    checkpoint = load_checkpoint(given.checkpoint)
    manifest = given.folder / "misnomer.json"
    export(checkpoint, given.folder, json.loads(manifest.read_text()) if manifest.exists() else {})
    if given.reference:
        tensors, out = given.reference
        answers = reference_answers(checkpoint, read_corpus([tensors]))
        out.write_text("".join(f"{json.dumps(answer)}\n" for answer in answers))


if __name__ == "__main__":
    main()
