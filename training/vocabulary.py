"""Chooses which of a corpus's words a model gets an embedding for."""

from dataclasses import dataclass

import numpy as np

from .tensors import PAD, SPECIAL, UNKNOWN, Corpus, Ints

RAREST = 3


@dataclass
class Vocabulary:
    tokens: list[str]
    frequencies: list[int]
    nodes: list[str]
    # A decoder can give the first `outputs` tokens; a classifier has this many labels.
    outputs: int


def choose_vocabulary(corpus: Corpus, size: int, outputs: int) -> Vocabulary:
    words = len(corpus.tokens)
    # Counting distinct leaves, not uses, keeps one generated file from filling the vocabulary.
    spread = np.bincount((corpus.leaves if corpus.reads_paths else corpus.cells).ravel(), minlength=words)
    chosen = list(range(len(SPECIAL)))
    if corpus.decodes:
        chosen += commonest(np.bincount(corpus.answers, minlength=words), outputs, chosen)
    output_count = len(chosen) if corpus.decodes else int(corpus.answers.max()) + 1
    chosen += commonest(spread, size, chosen)

    uses = spread
    if corpus.reads_paths:
        ends = sum(np.bincount(corpus.cells[:, side], minlength=len(corpus.leaves)) for side in (0, 2))
        uses = np.bincount(corpus.leaves.ravel(), np.repeat(ends, corpus.leaves.shape[1]), words).astype(np.int64)
    frequencies = uses[chosen]
    frequencies[UNKNOWN] = uses.sum() - frequencies.sum()
    frequencies[PAD] = 0
    return Vocabulary([corpus.tokens[word] for word in chosen], frequencies.tolist(), corpus.nodes, output_count)


def commonest(counts: np.ndarray, size: int, taken: list[int]) -> list[int]:
    """The words that bring `taken` up to `size`."""
    free = counts >= RAREST
    free[taken] = False
    order = np.argsort(-counts, kind="stable")
    return [int(word) for word in order[free[order]][: size - len(taken)]]


def translation(words: list[str], into: list[str]) -> Ints:
    """Maps each of a corpus's ids to a model's."""
    ids = {word: index for index, word in enumerate(into)}
    return np.array([ids.get(word, UNKNOWN) for word in words], np.int32)
