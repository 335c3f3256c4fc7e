"""Reads what `misnomer extract` writes. Words are only looked up here, never made."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]

SPECIAL = ["<pad>", "<unk>", "<end>"]
PAD, UNKNOWN, END = range(len(SPECIAL))
LEAF_WIDTH, PATH_WIDTH = 5, 9
DECODED_TASKS = ("names", "generate")


@dataclass
class Corpus:
    """Examples whose ids index `tokens` and `nodes`, which hold every word that was met."""

    header: dict[str, Any]
    ids: list[str | int]
    tokens: list[str]
    nodes: list[str]
    # Token ids, or triples of leaf row, path row and leaf row; `lengths` of them for each text in turn.
    cells: Ints
    lengths: Ints
    # Labels, or the token ids of names or of code.
    answers: Ints
    answer_lengths: Ints
    leaves: Ints
    paths: Ints

    @property
    def reads_paths(self) -> bool:
        return bool(self.header["input"]["kind"] == "paths")

    @property
    def decodes(self) -> bool:
        return self.header["task"] in DECODED_TASKS

    @property
    def sides(self) -> int:
        """How many texts an example has."""
        return 2 if self.header["task"] == "clone" else 1


def read_corpus(files: list[Path]) -> Corpus:
    headers = [read_header(file) for file in files]
    header = headers[0]
    if any(other != header for other in headers):
        raise SystemExit("The tensor files were extracted with different options.")
    tokens = {word: index for index, word in enumerate(SPECIAL)}
    nodes = dict(tokens)
    ids: list[str | int] = []
    parts: dict[str, list[Ints]] = {}
    rows = np.zeros(3, np.int32)

    for block, arrays in (found for file in files for found in read_blocks(file)):
        ids += block["ids"]
        token_ids, node_ids = merge(tokens, block["tokens"]), merge(nodes, block["nodes"])
        arrays["leaves"] = token_ids[arrays["leaves"]].reshape(-1, LEAF_WIDTH)
        arrays["paths"] = node_ids[arrays["paths"]].reshape(-1, PATH_WIDTH)
        if header["input"]["kind"] == "paths":
            arrays["cells"] = arrays["cells"].reshape(-1, 3) + rows
            arrays["cells_sizes"] = arrays["cells_sizes"] // 3
            rows += [len(arrays["leaves"]), len(arrays["paths"]), len(arrays["leaves"])]
        else:
            arrays["cells"] = token_ids[arrays["cells"]]
        if header["task"] in DECODED_TASKS:
            arrays["answers"] = token_ids[arrays["answers"]]
        for name, array in arrays.items():
            parts.setdefault(name, []).append(array)

    names = ["cells", "cells_sizes", "answers", "answers_sizes", "leaves", "paths"]
    return Corpus(header, ids, list(tokens), list(nodes), *(np.concatenate(parts.pop(name)) for name in names))


def read_header(file: Path) -> dict[str, Any]:
    with file.open("rb") as stream:
        header: dict[str, Any] = json.loads(stream.readline())
    if header.get("formatVersion") != 1:
        raise SystemExit(f"{file} is not a tensor file of format 1. Make it with `misnomer extract`.")
    return header


def read_blocks(file: Path) -> Iterator[tuple[dict[str, Any], dict[str, Ints]]]:
    with file.open("rb") as stream:
        stream.readline()
        while line := stream.readline():
            block = json.loads(line)
            sizes: dict[str, int] = block["sizes"]
            yield block, {name: np.frombuffer(stream.read(4 * size), "<i4") for name, size in sizes.items()}


def merge(known: dict[str, int], words: list[str]) -> Ints:
    return np.array([known.setdefault(word, len(known)) for word in words], np.int32)
