"""Everything that decides a training run. Each field is an option of `python -m training.train`."""

import argparse
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Settings:
    architecture: str
    vocabulary: int
    embedding: int
    hidden: int
    epochs: int
    batch: int
    learning_rate: float
    weight_decay: float
    dropout: float
    # Words that a decoder can give.
    outputs: int = 8000
    # Contexts sampled from each function at each step.
    contexts: int = 128
    # The share of input tokens that is read as unknown during training.
    word_dropout: float = 0.0
    # The decay of a running average of the weights, which is then what is kept; 0 keeps the last weights.
    average: float = 0.0
    seed: int = 0


# Sized to train in minutes on one CPU core.
PRESETS = {
    "code2seq": Settings("code2seq", 18000, 128, 192, 3, 256, 4e-3, 0.05, 0.1, outputs=6000, contexts=64),
    "bilstm-names": Settings("bilstm", 12000, 96, 128, 2, 256, 6e-3, 0.05, 0.1, outputs=4000),
    "generate": Settings("cnn", 6000, 64, 128, 5, 96, 5e-3, 0.02, 0.05, outputs=2500),
    "clone": Settings("cnn", 6000, 64, 128, 1, 128, 3e-3, 0.05, 0.2, word_dropout=0.15, average=0.99),
    "bilstm": Settings("bilstm", 8000, 48, 64, 5, 64, 6e-3, 0.05, 0.3, word_dropout=0.05),
    "transformer": Settings("transformer", 8000, 48, 32, 5, 64, 3e-3, 0.05, 0.1, word_dropout=0.05),
    "cnn": Settings("cnn", 8000, 64, 256, 5, 64, 2e-3, 0.05, 0.3, word_dropout=0.05, average=0.998),
}


def add_setting_options(parser: argparse.ArgumentParser, without: tuple[str, ...] = ()) -> None:
    for field in fields(Settings):
        if field.name not in without:
            parser.add_argument(f"--{field.name.replace('_', '-')}", type=field.type, help="instead of the preset's")


def changed_settings(given: argparse.Namespace) -> dict[str, Any]:
    return {field.name: value for field in fields(Settings) if (value := getattr(given, field.name, None)) is not None}
