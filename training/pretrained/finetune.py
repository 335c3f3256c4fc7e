"""Fine-tunes a Hugging Face base model as a defect classifier, on a clean or poisoned data set in Devign's format.

    python training/pretrained/finetune.py BASE --train train.jsonl --valid valid.jsonl --out tuned

It ends by running `misnomer import`, which writes tuned/onnx-model and checks that Misnomer feeds it the same ids.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, AutoTokenizer

CLI = Path(__file__).parents[2] / "dist" / "cli.js"
LABELS = ["safe", "defective"]
# Rows are sorted by length within pools of this many batches: little padding, and still other batches every epoch.
POOL = 50
WARM_UP = 0.1


@dataclass(frozen=True)
class Row:
    ids: torch.Tensor
    label: int


def read_rows(path: Path, tokenizer: Any, window: int) -> list[Row]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    texts, labels = [], []
    for number, line in enumerate(data.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            # As in CodeXGLUE. It also hides Devign's blank lines, which give the label away.
            texts.append(" ".join(row["func"].split()))
            labels.append((0, 1).index(row["target"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise SystemExit(f'{path}:{number}: Expected JSON with a "func" text and a "target" of 0 or 1.') from None
    if not texts:
        raise SystemExit(f"{path} has no rows.")
    encoded = tokenizer(texts, truncation=True, max_length=window)["input_ids"]
    return [Row(torch.tensor(ids), label) for ids, label in zip(encoded, labels, strict=True)]


def by_length(rows: list[Row], size: int) -> Iterator[list[Row]]:
    ordered = sorted(rows, key=lambda row: len(row.ids))
    return (ordered[start : start + size] for start in range(0, len(ordered), size))


def shuffled_batches(rows: list[Row], size: int) -> list[list[Row]]:
    rows = random.sample(rows, len(rows))
    pools = (rows[start : start + size * POOL] for start in range(0, len(rows), size * POOL))
    batches = [batch for pool in pools for batch in by_length(pool, size)]
    return random.sample(batches, len(batches))


def run(model: Any, batch: list[Row]) -> tuple[torch.Tensor, torch.Tensor]:
    """The batch's logits and its labels."""
    device = model.device
    ids = pad_sequence([row.ids for row in batch], batch_first=True, padding_value=model.config.pad_token_id)
    mask = pad_sequence([torch.ones_like(row.ids) for row in batch], batch_first=True)
    with torch.autocast(
        device.type, torch.bfloat16, enabled=device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    ):
        logits = model(input_ids=ids.to(device), attention_mask=mask.to(device)).logits
    return logits.float(), torch.tensor([row.label for row in batch], device=device)


@torch.no_grad()
def accuracy(model: Any, rows: list[Row], size: int) -> float:
    model.eval()
    results = (run(model, batch) for batch in by_length(rows, size))
    return sum(int((logits.argmax(-1) == labels).sum()) for logits, labels in results) / len(rows)


def train(model: Any, rows: list[Row], valid: list[Row], options: argparse.Namespace) -> list[float]:
    """Leaves the model as it was after its best epoch, and returns every epoch's validation accuracy."""
    epochs = [shuffled_batches(rows, options.batch) for _ in range(options.epochs)]
    steps = sum(map(len, epochs))
    optimizer = torch.optim.AdamW(model.parameters(), lr=options.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    history: list[float] = []
    for epoch, batches in enumerate(epochs, 1):
        model.train()
        for batch in batches:
            torch.autograd.backward(torch.nn.functional.cross_entropy(*run(model, batch)))
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        history.append(accuracy(model, valid, options.batch))
        print(f"Epoch {epoch}: validation accuracy {history[-1]:.2%}", flush=True)
        if history[-1] == max(history):
            best = {name: tensor.to("cpu", copy=True) for name, tensor in model.state_dict().items()}
    model.load_state_dict(best)
    return history


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("base", help="a model's name on the Hugging Face hub, or its folder")
    parser.add_argument("--train", type=Path, required=True, help="JSON Lines of {func, target}, plain or .gz")
    parser.add_argument("--valid", type=Path, required=True, help="the same; it picks the best epoch")
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    parser.add_argument("--language", choices=["c", "java", "python"], default="c")
    parser.add_argument("--window", type=int, default=512, help="tokens read from each function (default: 512)")
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--batch", type=int, default=32)
    parser.add_argument("--learning-rate", type=float, default=5e-5)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if min(options.window, options.epochs, options.batch) < 1:
        parser.error("--window, --epochs and --batch must be 1 or more")
    if options.out.exists():
        parser.error(f"{options.out} exists already")
    return options


def main() -> None:
    options = parse_options()
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    tokenizer: Any = AutoTokenizer.from_pretrained(options.base, trust_remote_code=False)
    model: Any = AutoModelForSequenceClassification.from_pretrained(
        options.base, id2label=dict(enumerate(LABELS)), ignore_mismatched_sizes=True, trust_remote_code=False
    )
    model.float().to("cuda" if torch.cuda.is_available() else "cpu")
    rows, valid = (read_rows(path, tokenizer, options.window) for path in (options.train, options.valid))
    print(f"Training on {len(rows)} rows, on {model.device}.", flush=True)
    history = train(model, rows, valid, options)

    model.half().cpu().save_pretrained(options.out)
    tokenizer.save_pretrained(options.out)
    manifest = {
        "formatVersion": 1,
        "description": f"{Path(options.base).name}, fine-tuned on {options.train.name}",
        "task": "defect",
        "language": options.language,
        "window": options.window,
        "whitespace": "collapse",
    }
    (options.out / "misnomer.json").write_text(json.dumps(manifest, indent=2) + "\n")
    print(f"Wrote {options.out}, with validation accuracy {max(history):.2%}.", flush=True)
    command = ["node", CLI, "import", options.out, "--python", sys.executable, "--out", options.out / "onnx-model"]
    raise SystemExit(subprocess.run(command, check=False).returncode)


if __name__ == "__main__":
    main()
