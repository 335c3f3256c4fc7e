"""Keeps a corpus on the training device and cuts it into padded batches."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .tensors import END, PAD, UNKNOWN, Corpus, Ints
from .vocabulary import Vocabulary, translation

# The most tokens that a decoder gives, as in engine/models/writer.ts.
LONGEST_ANSWER = {"names": 6, "generate": 160}


@dataclass
class Batch:
    # Named as the exported graph's inputs are.
    inputs: dict[str, Tensor]
    # Labels, or token ids that end in END and are padded.
    answers: Tensor


class Examples:
    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, device: torch.device) -> None:
        def place(array: Ints) -> Tensor:
            return torch.from_numpy(array).to(device)

        tokens = translation(corpus.tokens, vocabulary.tokens)
        self.reads_paths, self.decodes = corpus.reads_paths, corpus.decodes
        self.sides, self.longest_answer = corpus.sides, LONGEST_ANSWER.get(corpus.header["task"], 1)
        lengths = torch.from_numpy(corpus.lengths).long()
        self.lengths = lengths.view(-1, self.sides).amax(1)
        self.cells = Ragged(place(corpus.cells if self.reads_paths else tokens[corpus.cells]), lengths)
        if self.reads_paths:
            nodes = translation(corpus.nodes, vocabulary.nodes)
            self.leaves, self.leaf_of = distinct_rows(place(tokens[corpus.leaves]))
            self.paths, self.path_of = distinct_rows(place(nodes[corpus.paths]))

        answers = corpus.answers
        if self.decodes:
            answers = np.where(tokens[answers] < vocabulary.outputs, tokens[answers], UNKNOWN).astype(np.int32)
        self.answer_lengths = torch.from_numpy(corpus.answer_lengths).long()
        self.answers = Ragged(place(answers), self.answer_lengths)
        self.usable = torch.nonzero((lengths.view(-1, self.sides).amin(1) > 0) & (self.answer_lengths > 0))[:, 0]

    def batches(self, size: int, cells: int, shuffle: bool) -> Iterator[Batch]:
        """Rows of similar length go together. While shuffling, a random `cells` of each row's contexts are kept."""
        order = self.usable[torch.randperm(len(self.usable))] if shuffle else self.usable
        groups = [
            group
            for pool in order.split(size * 32)
            for group in pool[self.lengths[pool].argsort(stable=True)].split(size)
        ]
        for index in torch.randperm(len(groups)).tolist() if shuffle else range(len(groups)):
            yield self.batch(groups[index], cells if shuffle and self.reads_paths else None)

    def batch(self, rows: Tensor, sampled: int | None) -> Batch:
        """The two functions of a pair are neighbouring rows of the inputs."""
        texts = (rows[:, None] * self.sides + torch.arange(self.sides)).flatten()
        cells, lengths = self.cells.take(texts, sampled, rotate=sampled is not None)
        inputs = {"tokens": cells, "lengths": lengths}
        if self.reads_paths:
            leaves, ends = self.leaf_of[cells[..., ::2]].unique(return_inverse=True)
            paths, middles = self.path_of[cells[..., 1]].unique(return_inverse=True)
            contexts = torch.stack([ends[..., 0], middles, ends[..., 1]], -1)
            inputs = {
                "leaves": self.leaves[leaves],
                "paths": self.paths[paths],
                "contexts": contexts,
                "lengths": lengths,
            }

        answers, sizes = self.answers.take(rows, self.longest_answer)
        if not self.decodes:
            return Batch(inputs, answers[:, :1].sum(1))
        return Batch(inputs, torch.nn.functional.pad(answers, (0, 1), value=PAD).scatter(1, sizes[:, None], END))


class Ragged:
    """Rows of different lengths, laid end to end."""

    def __init__(self, values: Tensor, lengths: Tensor) -> None:
        self.values, self.host_lengths = values, lengths
        self.lengths = lengths.to(values.device)
        self.starts = self.lengths.cumsum(0) - self.lengths

    def take(self, rows: Tensor, most: int | None, rotate: bool = False) -> tuple[Tensor, Tensor]:
        """Contexts are stored in random order, so a stretch from a random start is a random sample."""
        longest = int(self.host_lengths[rows].max())
        width = min(longest, most or longest)
        rows = rows.to(self.values.device, non_blocking=True)
        lengths = self.lengths[rows, None]
        steps = torch.arange(width, device=rows.device)
        shift = torch.randint_like(lengths, 1 << 20) if rotate else 0
        taken = self.values[self.starts[rows, None] + (steps + shift) % lengths].long()
        taken = taken * (steps < lengths).view(*taken.shape[:2], *[1] * (taken.dim() - 2))
        return taken, lengths[:, 0].clamp(max=width)


def distinct_rows(table: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct rows, and where each row went. Rows are told apart by a 64-bit hash, which is far quicker."""
    keys = torch.zeros(len(table), dtype=torch.long, device=table.device)
    for column in table.T:
        keys = (keys + column) * 6364136223846793005
    unique, places = keys.unique(return_inverse=True)
    rows = table.new_zeros(len(unique), table.shape[1])
    rows[places] = table
    return rows.long(), places
