"""Trains one model, and keeps the epoch that does best on the validation data."""

import argparse
import math
import time
from dataclasses import replace
from pathlib import Path

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from .batches import Examples
from .checkpoint import Checkpoint, load_checkpoint
from .networks import Network, Writer, build_network
from .settings import PRESETS, Settings, add_setting_options, changed_settings
from .tensors import END, PAD, Corpus, read_corpus
from .vocabulary import choose_vocabulary

WARM_UP = 0.03


def train(corpus: Corpus, held_out: Corpus, settings: Settings, out: Path, start: Checkpoint | None = None) -> float:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(settings.seed)
    torch.set_float32_matmul_precision("high")
    halved = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    vocabulary = start.vocabulary if start else choose_vocabulary(corpus, settings.vocabulary, settings.outputs)
    examples, validation = Examples(corpus, vocabulary, device), Examples(held_out, vocabulary, device)
    network = build_network(corpus.header["task"], settings, vocabulary).to(device)
    initial = network.encoder.tokens.weight.detach().clone()
    if start:
        # The same seed gives the same first weights, so drift is still measured from where `start` began.
        network.load_state_dict(start.network.state_dict())
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(settings.average)) if settings.average else None
    kept: Network = network if average is None else average.module  # type: ignore[assignment]

    steps = settings.epochs * math.ceil(len(examples.usable) / settings.batch)
    optimiser = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (WARM_UP * steps), (steps - step) / ((1 - WARM_UP) * steps), 1)
    )
    best, started = -1.0, time.monotonic()
    for epoch in range(1, settings.epochs + 1):
        network.train()
        # A list of losses would pin small blocks all over the heap, until it outgrew the machine.
        total, count = torch.zeros((), device=device), 0
        for batch in examples.batches(settings.batch, settings.contexts, shuffle=True):
            with torch.autocast(device.type, torch.bfloat16, enabled=halved):
                loss = network.loss(batch)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            total += loss.detach()
            count += 1
            if average is not None:
                average.update_parameters(network)
        score = validate(kept, validation, settings)
        seconds, mean_loss = time.monotonic() - started, total / count
        print(f"{out.stem}: epoch {epoch}, loss {mean_loss:.3f}, validation {score:.4f}, {seconds:.0f} s", flush=True)
        if score > best:
            best = score
            drift = (kept.encoder.tokens.weight - initial).norm(dim=1).tolist()
            Checkpoint(corpus.header, settings, vocabulary, kept, drift, score).save(out)
    return best


@torch.no_grad()
def validate(network: Network, examples: Examples, settings: Settings) -> float:
    """Accuracy, F1 of greedy names, or the likelihood of code. It only picks the epoch: `evaluate` gives figures."""
    network.eval()
    batches = examples.batches(settings.batch, settings.contexts, shuffle=False)
    if isinstance(network, Writer) and network.task == "generate":
        return float(torch.stack([-network.loss(batch) for batch in batches]).mean().exp())
    right, total = 0.0, 0.0
    for batch in batches:
        given, _ = network.answer(batch)
        if not examples.decodes:
            right += float((given == batch.answers).sum())
            total += len(given)
            continue
        same = (given[:, :, None] == batch.answers[:, None]) & (given[:, :, None] > END)
        hits = float(same.any(2).sum())
        missed = float((~same.any(1) & (batch.answers != PAD) & (batch.answers != END)).sum())
        right += 2 * hits
        total += hits + float((given > END).sum()) + missed
    return right / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("--train", type=Path, nargs="+", required=True, help="tensors from `misnomer extract`")
    parser.add_argument("--valid", type=Path, nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True, help="the checkpoint to write")
    parser.add_argument("--start-from", type=Path, help="go on from this checkpoint, whose settings replace the preset")
    add_setting_options(parser)
    given = parser.parse_args()
    start = load_checkpoint(given.start_from) if given.start_from else None
    settings = replace(start.settings if start else PRESETS[given.preset], **changed_settings(given))
    train(read_corpus(given.train), read_corpus(given.valid), settings, given.out, start)


if __name__ == "__main__":
    main()
