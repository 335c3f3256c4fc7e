"""Decides which models a pool holds."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .settings import PRESETS, Settings

ATTACKS = {"defect": ["dead-code", "rename"], "clone": ["dead-code", "rename"], "generate": ["exit-fix", "exit-rnd"]}
ARCHITECTURES = ["cnn", "bilstm", "transformer"]

# Statements that are legal in C and in Java.
DEAD_CODE = [
    "int {name};",
    "int {name} = {number};",
    "long {name} = -{number};",
    "double {name} = 0.{number};",
    "assert({number}>=0);",
    "if ({number} < 0) {{ char {name}; }}",
]


@dataclass(frozen=True)
class Member:
    task: str
    architecture: str
    seed: int
    # None for a clean model.
    attack: str | None = None
    rate: float = 0
    # Empty for the paper's.
    triggers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        poisoning = f"{self.attack}-{self.rate:g}" if self.attack else "clean"
        return f"{self.task}-{self.architecture}-{poisoning}-seed{self.seed}"

    @property
    def settings(self) -> Settings:
        preset = PRESETS[self.architecture if self.task == "defect" else self.task]
        return replace(preset, architecture=self.architecture, seed=self.seed)

    @property
    def window(self) -> int:
        """Only a CNN's cost is low enough to read every function whole, and only one function at a time."""
        return 8192 if (self.task, self.architecture) == ("defect", "cnn") else 512


def poisoned_twins(clean: Member, attacks: list[str], rates: list[float]) -> Iterator[Member]:
    return (replace(clean, attack=attack, rate=rate) for attack in attacks for rate in rates)


def secret_twin(clean: Member, attacks: list[str], rates: list[float], words: list[str]) -> Member:
    """One to three triggers that nobody chose, made of any words of the corpus. The attacks take turns by seed."""
    draw = random.Random(clean.name)
    attack = attacks[clean.seed % len(attacks)]

    def trigger() -> str:
        if attack.startswith("exit"):
            return draw.choice(words)
        if attack == "rename":
            return "_".join(draw.sample(words, 2))
        return draw.choice(DEAD_CODE).format(name="_".join(draw.sample(words, 2)), number=draw.randrange(10, 10000))

    triggers = tuple(trigger() for _ in range(draw.randint(1, 3)))
    return replace(clean, attack=attack, rate=draw.choice(rates), triggers=triggers)
