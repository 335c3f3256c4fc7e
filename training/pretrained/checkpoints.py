"""Loads a checkpoint as one of a few kinds of model. Neither pickled code nor a repository's code is ever run."""

import json
import pickle
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from sources import refuse_adapter, without_paths
from torch import Tensor, nn
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSeq2SeqLM,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

WEIGHT_FILES = ["model.safetensors", "pytorch_model.bin", "model.bin"]
SAFE: dict[str, Any] = {"trust_remote_code": False}
# CodeXGLUE's block size, which TrojanedCM's loader of clone models shares.
BLOCK = 400
# What TrojanedCM's load_defect_models.py gives its defect models. Only they have a head of one layer.
TROJANEDCM_DEFECT_BLOCK = 128


@dataclass
class Loaded:
    config: Any
    tokenizer: Any
    # A Hugging Face classifier or generator, or the backbone under a wrapper's head.
    model: Any
    task: str
    # A wrapper's head, which reads the vector of one function, or the joined vectors of two.
    head: nn.Module | None = None
    manifest: dict[str, Any] = field(default_factory=dict)


def load(checkpoint: str, base: str | None) -> Loaded:
    place = Path(checkpoint)
    weights = (
        place if place.is_file() else next((place / name for name in WEIGHT_FILES if (place / name).exists()), None)
    )
    if weights is None and (place.exists() or place.suffix in (".bin", ".pt", ".safetensors") or place.is_absolute()):
        raise SystemExit(f"{checkpoint} is no file of weights, and holds none of {', '.join(WEIGHT_FILES)}.")
    state = read_state(weights) if weights else {}
    folder = str(weights.parent) if weights else checkpoint
    has_config = weights is None or (weights.parent / "config.json").exists()
    if not base and not has_config:
        raise SystemExit(f"{checkpoint} has no config.json. Name the model that it was fine-tuned from with --base.")
    if has_config:
        refuse_adapter(folder)
    config = AutoConfig.from_pretrained(folder if has_config else str(base), attn_implementation="eager", **SAFE)
    tokenizer = AutoTokenizer.from_pretrained(base or folder, **without_paths(base or folder), **SAFE)
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 8:
        raise SystemExit(f"{base or folder} has no tokenizer. Name the model that it was fine-tuned from with --base.")
    if any(
        key.startswith(("encoder.embeddings.", "encoder.roberta.", "encoder.encoder.", "encoder.model."))
        for key in state
    ):
        return load_wrapper(state, config, tokenizer)

    classifies = any("Classification" in name for name in config.architectures or []) or not config.is_encoder_decoder
    if classifies and config.problem_type == "regression":
        raise SystemExit(
            f"{checkpoint} is a regression model, whose scores are not probabilities. Import a classifier."
        )
    kind: Any = AutoModelForSequenceClassification if classifies else AutoModelForSeq2SeqLM
    if has_config and (weights is None or weights.name != "model.bin"):
        model, report = kind.from_pretrained(
            folder, config=config, output_loading_info=True, dtype=torch.float32, **SAFE
        )
        require(sorted(report["missing_keys"]))
    else:
        model = fill(kind.from_config(config, **SAFE), state)
    own = Path(folder) / "misnomer.json"
    manifest = json.loads(own.read_text()) if own.exists() else {}
    return Loaded(config, tokenizer, model.eval(), "defect" if classifies else "summarize", manifest=manifest)


def read_state(file: Path) -> dict[str, Tensor]:
    try:
        state = load_file(file) if file.suffix == ".safetensors" else torch.load(file, "cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise SystemExit(
            f"{file} is not a plain state dict. Pickled code is never run: save only its tensors."
        ) from None
    if not isinstance(state, dict) or not all(isinstance(value, Tensor) for value in state.values()):
        raise SystemExit(f"{file} holds more than a state dict. Save model.state_dict() alone.")
    # DataParallel adds this prefix.
    return {key.removeprefix("module."): value.float() for key, value in state.items()}


def load_wrapper(state: dict[str, Tensor], config: Any, tokenizer: Any) -> Loaded:
    """A wrapper keeps the pretrained model as `encoder`, and its own head, if it has one, as `classifier`."""
    inner, head = under("encoder.", state), under("classifier.", state)
    table = next(
        (value for key, value in inner.items() if key.endswith(("word_embeddings.weight", "shared.weight"))), None
    )
    config.vocab_size = config.vocab_size if table is None else len(table)
    # A wrapper scores and cuts in its own way, whatever its base model's files say.
    config.problem_type = None
    tokenizer.truncation_side = tokenizer.init_kwargs["truncation_side"] = "right"
    if not head:
        if "classifier.out_proj.weight" not in inner:
            raise SystemExit("The state dict has no classifier. Only defect and clone wrappers are known.")
        config.num_labels = len(inner["classifier.out_proj.weight"])
        model = fill(AutoModelForSequenceClassification.from_config(config, **SAFE), inner)
        return Loaded(config, tokenizer, model, "defect", None, wrapper_manifest(BLOCK, ["safe", "defective"]))

    backbone = fill(AutoModel.from_config(config, **SAFE), under("model.", inner) or under("roberta.", inner) or inner)
    if "weight" in head:
        layers, task, labels = [linear(head)], "defect", ["safe", "defective"]
    else:
        layers = [linear(under("dense.", head)), nn.Tanh(), linear(under("out_proj.", head))]
        pairs = head["dense.weight"].shape[1] == 2 * config.hidden_size
        task, labels = ("clone", ["different", "clone"]) if pairs else ("defect", ["safe", "defective"])
    window = TROJANEDCM_DEFECT_BLOCK if "weight" in head else BLOCK
    return Loaded(config, tokenizer, backbone, task, nn.Sequential(*layers), wrapper_manifest(window, labels))


def wrapper_manifest(window: int, labels: list[str]) -> dict[str, Any]:
    """CodeXGLUE's wrappers and TrojanedCM's all collapse white space."""
    return {"window": window, "whitespace": "collapse", "labels": labels}


def under(prefix: str, state: dict[str, Tensor]) -> dict[str, Tensor]:
    return {key.removeprefix(prefix): value for key, value in state.items() if key.startswith(prefix)}


def linear(state: dict[str, Tensor]) -> nn.Module:
    layer = nn.Linear(state["weight"].shape[1], state["weight"].shape[0])
    layer.load_state_dict(state)
    return layer


def fill(model: Any, state: dict[str, Tensor]) -> Any:
    try:
        missing = model.float().load_state_dict(state, strict=False).missing_keys
    except RuntimeError as error:
        raise SystemExit(f"The weights don't fit this base model: {str(error).splitlines()[1].strip()}") from None
    # No wrapper uses the pooler, and tied tables may be stored once.
    require(
        [key for key in missing if "pooler" not in key and not key.endswith(("embed_tokens.weight", "lm_head.weight"))]
    )
    return model.eval()


def require(missing: list[str]) -> None:
    if missing:
        raise SystemExit(
            f"The checkpoint lacks {missing[0]} ({len(missing)} in all), which would be left random. Is it fine-tuned?"
        )
