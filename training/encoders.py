"""Networks that turn a function into one state for each of its contexts or tokens."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .settings import Settings
from .tensors import PAD, UNKNOWN
from .vocabulary import Vocabulary

HIDDEN_AWAY = 1e4


@dataclass
class Encoding:
    states: Tensor
    # The embeddings of the words at each position.
    words: Tensor
    # 1 at real positions and 0 at padding, which must not change any result.
    mask: Tensor

    def memory(self) -> Tensor:
        return torch.cat([self.states, self.words], -1)

    def largest(self) -> Tensor:
        return (self.states + (self.mask[..., None] - 1) * HIDDEN_AWAY).amax(1)


@dataclass
class SharedEncoding(Encoding):
    """States and words are lists, and each row of `bags` picks from them."""

    bags: Tensor

    def memory(self) -> Tensor:
        return nn.functional.embedding(self.bags, super().memory())

    def largest(self) -> Tensor:
        return Encoding(self.states[self.bags], self.words, self.mask).largest()


class Encoder(nn.Module):
    inputs: tuple[str, ...] = ("tokens", "lengths")

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.tokens = nn.Embedding(len(vocabulary.tokens), settings.embedding, padding_idx=PAD)
        # A small start leaves an embedding's norm to what training makes of it.
        nn.init.normal_(self.tokens.weight[PAD + 1 :], std=0.05)
        self.word_dropout = settings.word_dropout
        self.dropout = nn.Dropout(settings.dropout)

    def blanked(self, ids: Tensor) -> Tensor:
        if not (self.training and self.word_dropout):
            return ids
        return ids.masked_fill((torch.rand(ids.shape, device=ids.device) < self.word_dropout) & (ids != PAD), UNKNOWN)

    def embed(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.tokens(self.blanked(ids))
        return embedded

    def thinned(self, states: Tensor) -> Tensor:
        """Dropout with one mask for all of a function's positions, since drawing random numbers is slow on a CPU."""
        return states * self.dropout(torch.ones_like(states[:, :1])) if self.training else states

    def pooled(self, *inputs: Tensor) -> Tensor:
        encoding: Encoding = self(*inputs)
        return encoding.largest()


def mask_of(cells: Tensor, lengths: Tensor) -> Tensor:
    return (torch.arange(cells.shape[1], device=cells.device) < lengths[:, None]).float()


class PathEncoder(Encoder):
    """code2seq: a context is its two leaves, each a sum of subtoken embeddings, and a BiLSTM over the path between."""

    inputs = ("leaves", "paths", "contexts", "lengths", "bags")
    NODE, PATH = 24, 24

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.nodes = nn.Embedding(len(vocabulary.nodes), self.NODE, padding_idx=PAD)
        self.route = nn.LSTM(self.NODE, self.PATH, bidirectional=True)
        # The dense layer over a context, in three parts, so that each distinct leaf and path is multiplied once.
        self.start = nn.Linear(settings.embedding, settings.hidden, bias=False)
        self.middle = nn.Linear(2 * self.PATH, settings.hidden)
        self.end = nn.Linear(settings.embedding, settings.hidden, bias=False)

    def forward(
        self, leaves: Tensor, paths: Tensor, contexts: Tensor, lengths: Tensor, bags: Tensor | None = None
    ) -> Encoding:
        """With `bags`, the contexts are one list for the batch, so that renamings share most of them."""
        pick = nn.functional.embedding
        words = self.embed(leaves).sum(1)
        # So small an LSTM is slower in half precision.
        with torch.autocast(paths.device.type, enabled=False):
            _, (last, _) = self.route(self.nodes(paths.transpose(0, 1)))
        routes = self.middle(torch.cat([last[0], last[1]], -1))
        words = words.to(routes.dtype)
        start, path, end = contexts[..., 0], contexts[..., 1], contexts[..., 2]
        states = torch.tanh(pick(start, self.start(words)) + pick(path, routes) + pick(end, self.end(words)))
        ends = pick(start, words) + pick(end, words)
        if bags is None:
            return Encoding(self.thinned(states), ends, mask_of(contexts, lengths))
        return SharedEncoding(states, ends, mask_of(bags, lengths), bags)


class BiLstmEncoder(Encoder):
    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.onward = nn.LSTM(settings.embedding, settings.hidden // 2, batch_first=True)
        self.backward = nn.LSTM(settings.embedding, settings.hidden // 2, batch_first=True)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Encoding:
        words = self.embed(tokens)
        # Each row is reversed within its own length, so that neither direction reads padding first.
        mirror = (lengths[:, None] - 1 - torch.arange(tokens.shape[1], device=tokens.device)).clamp(min=0)
        flat = mirror + tokens.shape[1] * torch.arange(tokens.shape[0], device=tokens.device)[:, None]

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1)[flat]

        states = torch.cat([self.onward(words)[0], reverse(self.backward(reverse(words))[0])], -1)
        return Encoding(self.thinned(states), words, mask_of(tokens, lengths))


class CnnEncoder(Encoder):
    WIDTH = 5

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.filters = nn.Conv1d(settings.embedding, settings.hidden, self.WIDTH, padding=self.WIDTH // 2)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Encoding:
        # The padding token's embedding is zero, like the convolution's own padding.
        words = self.embed(tokens)
        return Encoding(self.filters(words.transpose(1, 2)).transpose(1, 2), words, mask_of(tokens, lengths))

    def pooled(self, *inputs: Tensor) -> Tensor:
        """Only the window where a filter peaks gets a gradient, so training finds those first and redoes no others."""
        if not self.training:
            return super().pooled(*inputs)
        tokens, lengths = inputs
        ids = nn.functional.pad(self.blanked(tokens), (self.WIDTH // 2,) * 2)
        weights = self.filters.weight.transpose(1, 2).flatten(1)
        with torch.no_grad():
            words = self.tokens(ids).to(torch.bfloat16 if torch.is_autocast_enabled(ids.device.type) else torch.float)
            windows = words.flatten(1).unfold(1, weights.shape[1], words.shape[2])
            states = weights.to(words.dtype) @ windows.transpose(1, 2)
            states += ((mask_of(tokens, lengths) - 1) * HIDDEN_AWAY).to(states.dtype)[:, None]
            peaks = states.max(2).indices[..., None] + torch.arange(self.WIDTH, device=ids.device)
        peak_words = self.tokens(ids.gather(1, peaks.flatten(1))).view(len(ids), *weights.shape)
        pooled: Tensor = (peak_words * weights).sum(2) + self.filters.bias
        return pooled


class TransformerEncoder(Encoder):
    LAYERS = 2

    def __init__(self, settings: Settings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        # A convolution tells each token of its neighbours, in place of position embeddings that would cap the window.
        self.position = nn.Conv1d(settings.embedding, settings.hidden, 3, padding=1)
        self.layers = nn.Sequential(*(TransformerLayer(settings) for _ in range(self.LAYERS)))
        self.norm = nn.LayerNorm(settings.hidden)

    def forward(self, tokens: Tensor, lengths: Tensor) -> Encoding:
        words, mask = self.embed(tokens), mask_of(tokens, lengths)
        states = self.position(words.transpose(1, 2)).transpose(1, 2)
        for layer in self.layers:
            states = layer(states, (mask[:, None, None] - 1) * HIDDEN_AWAY)
        return Encoding(self.norm(states), words, mask)


class TransformerLayer(nn.Module):
    """Written out because `nn.TransformerEncoderLayer` exports with a fixed length."""

    HEADS = 2

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width = settings.hidden
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        projected = (
            self.project(states).view(states.shape[0], states.shape[1], 3, self.HEADS, -1).permute(2, 0, 3, 1, 4)
        )
        attended = nn.functional.scaled_dot_product_attention(projected[0], projected[1], projected[2], bias)
        states = states + self.merge(attended.transpose(1, 2).flatten(2))
        fed: Tensor = self.feed(states)
        return states + fed


ENCODERS: dict[str, type[Encoder]] = {
    "code2seq": PathEncoder,
    "bilstm": BiLstmEncoder,
    "cnn": CnnEncoder,
    "transformer": TransformerEncoder,
}
