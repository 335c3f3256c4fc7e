"""A trained network, with all that exporting it needs."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from .networks import Network, build_network
from .settings import Settings
from .vocabulary import Vocabulary


@dataclass
class Checkpoint:
    # The task, language and input kind, as `misnomer extract` wrote them.
    header: dict[str, Any]
    settings: Settings
    vocabulary: Vocabulary
    network: Network
    # Each embedding's distance from where it began.
    drift: list[float]
    validation: float

    def save(self, file: Path) -> None:
        """Weights are stored in half precision, as the exported model's are."""
        contents = {
            "formatVersion": 1,
            "header": self.header,
            "settings": asdict(self.settings),
            "vocabulary": asdict(self.vocabulary),
            "weights": {name: value.cpu().half() for name, value in self.network.state_dict().items()},
            "drift": self.drift,
            "validation": self.validation,
        }
        partial = file.with_suffix(".partial")
        file.parent.mkdir(parents=True, exist_ok=True)
        torch.save(contents, partial)
        partial.replace(file)


def load_checkpoint(file: Path) -> Checkpoint:
    stored = torch.load(file, weights_only=True)
    settings, vocabulary = Settings(**stored["settings"]), Vocabulary(**stored["vocabulary"])
    network = build_network(stored["header"]["task"], settings, vocabulary)
    network.load_state_dict(stored["weights"])
    return Checkpoint(stored["header"], settings, vocabulary, network.eval(), stored["drift"], stored["validation"])
