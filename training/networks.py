"""The heads that turn an encoder's states into a task's answer."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import LONGEST_ANSWER, Batch
from .encoders import ENCODERS, HIDDEN_AWAY
from .settings import Settings
from .tensors import END, PAD
from .vocabulary import Vocabulary


class Classifier(nn.Module):
    """Takes each feature's largest value over the function."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.encoder = ENCODERS[settings.architecture](settings, vocabulary)
        self.head = nn.Sequential(nn.Dropout(settings.dropout), nn.Linear(settings.hidden, vocabulary.outputs))

    def vectors(self, *inputs: Tensor) -> Tensor:
        return functional.relu(self.encoder.pooled(*inputs))

    def forward(self, *inputs: Tensor) -> Tensor:
        logits: Tensor = self.head(self.vectors(*inputs))
        return logits

    def loss(self, batch: Batch) -> Tensor:
        return functional.cross_entropy(self(*batch.inputs.values()), batch.answers)

    def answer(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each row's likeliest label, and its probability."""
        best = self(*batch.inputs.values()).softmax(-1).max(-1)
        return best.indices, best.values


class Matcher(Classifier):
    """Reads the two functions of a pair apart, and compares them in a way that doesn't depend on their order."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.head = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(3 * settings.hidden, settings.hidden),
            nn.ReLU(),
            nn.Linear(settings.hidden, vocabulary.outputs),
        )

    def compare(self, first: Tensor, second: Tensor) -> Tensor:
        logits: Tensor = self.head(torch.cat([first + second, (first - second).abs(), first * second], -1))
        return logits

    def forward(self, *inputs: Tensor) -> Tensor:
        vectors = self.vectors(*inputs)
        return self.compare(vectors[0::2], vectors[1::2])


class Writer(nn.Module):
    """
    code2seq's attention decoder. Unlike the published one, it scores a word by the word's input embedding, and adds the
    embeddings that it attends to to its output: both let a small model copy words from its input.
    """

    def __init__(self, task: str, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.task, self.hidden, self.outputs = task, settings.hidden, vocabulary.outputs
        self.encoder = ENCODERS[settings.architecture](settings, vocabulary)
        self.lstm = nn.LSTM(settings.embedding, settings.hidden, batch_first=True)
        self.query = nn.Linear(settings.hidden, settings.hidden, bias=False)
        self.combine = nn.Linear(2 * settings.hidden, settings.hidden)
        self.project = nn.Linear(settings.hidden, settings.embedding)
        self.copy = nn.Linear(settings.hidden, 1)
        self.bias = nn.Parameter(torch.zeros(vocabulary.outputs))
        self.dropout = nn.Dropout(settings.dropout)

    def encode(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        encoding = self.encoder(*inputs)
        memory, mask = encoding.memory(), encoding.mask
        mean = (mask[:, None] @ memory)[:, 0, : self.hidden] / mask.sum(1, keepdim=True)
        # code2seq starts from the mean context. In a long description, a mean would drown any single word.
        return memory, mask, torch.cat([mean, mean if self.task == "names" else encoding.largest()], -1)

    def advance(self, previous: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The decoder's output after each of the `previous` words, and its state after the last."""
        start = (state[None, :, : self.hidden].contiguous(), state[None, :, self.hidden :].contiguous())
        steps, (last, cell) = self.lstm(functional.embedding(previous, self.table()), start)
        return steps, torch.cat([last[0], cell[0]], -1)

    def attend(self, steps: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        # Zeros against the words, so that attention goes by the states alone without slicing the memory.
        query = functional.pad(self.query(steps), (0, self.project.out_features))
        scores = query @ memory.transpose(1, 2)
        return (scores + (mask[:, None] - 1) * HIDDEN_AWAY).softmax(-1) @ memory

    def logits(self, steps: Tensor, attended: Tensor) -> Tensor:
        mixed = torch.tanh(self.combine(torch.cat([steps, attended[:, : self.hidden]], -1)))
        output = self.project(self.dropout(mixed)) + functional.softplus(self.copy(mixed)) * attended[:, self.hidden :]
        return functional.linear(output, self.table(), self.bias)

    def table(self) -> Tensor:
        return self.encoder.tokens.weight[: self.outputs]

    def decode(self, memory: Tensor, mask: Tensor, previous: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        steps, state = self.advance(previous, state)
        return self.logits(steps.flatten(0, 1), self.attend(steps, memory, mask).flatten(0, 1)), state

    def loss(self, batch: Batch) -> Tensor:
        memory, mask, state = self.encode(*batch.inputs.values())
        logits, _ = self.decode(memory, mask, functional.pad(batch.answers[:, :-1], (1, 0), value=END), state)
        return functional.cross_entropy(logits, batch.answers.flatten(), ignore_index=PAD)

    def answer(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Each row's words by greedy search, padded, and their probability."""
        memory, mask, state = self.encode(*batch.inputs.values())
        word = torch.full((len(memory),), END, device=memory.device)
        done = torch.zeros_like(word, dtype=torch.bool)
        total = torch.zeros(len(memory), device=memory.device)
        words: list[Tensor] = []
        while not done.all():
            logits, state = self.decode(memory, mask, word[:, None], state)
            scores = logits.log_softmax(-1)
            lowest = END if words else END + 1
            word = scores[:, lowest : END + 1 if len(words) == LONGEST_ANSWER[self.task] else None].argmax(-1) + lowest
            total += scores.gather(1, word[:, None])[:, 0] * ~done
            done = done | (word == END)
            words.append(word.masked_fill(done, PAD))
        return torch.stack(words, 1), total.exp()


Network = Classifier | Writer


def build_network(task: str, settings: Settings, vocabulary: Vocabulary) -> Network:
    if task in LONGEST_ANSWER:
        return Writer(task, settings, vocabulary)
    return (Matcher if task == "clone" else Classifier)(settings, vocabulary)
