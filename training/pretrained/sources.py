"""Keeps Transformers from following a model's files to other places, whether the model is a folder or a hub name."""

import json
import re
from pathlib import Path
from typing import Any

from transformers.utils.hub import cached_file

# The arguments that a tokenizer opens as paths. Transformers takes them from the model's settings as they stand.
PATH_ARGUMENT = re.compile(r".*_(file|spm)|vocab|merges")


def settings_of(source: str, name: str) -> dict[str, Any]:
    file = cached_file(source, name, _raise_exceptions_for_missing_entries=False)
    return dict(json.loads(Path(file).read_text(encoding="utf-8"))) if file else {}


def refuse_adapter(source: str) -> None:
    if settings_of(source, "adapter_config.json"):
        raise SystemExit(f"{source} holds an adapter, which names another model. Import what merge_and_unload() gives.")


def without_paths(source: str) -> dict[str, None]:
    """Arguments that blank a tokenizer's own paths. Honest models hold stale ones, so those are not refused."""
    settings = settings_of(source, "tokenizer_config.json")
    # No argument can override these two.
    if settings.get("init_inputs") or paths_in(settings_of(source, "special_tokens_map.json")):
        raise SystemExit(f"The tokenizer of {source} names files of its own choosing, which may lie outside it.")
    return dict.fromkeys(paths_in(settings))


def paths_in(settings: dict[str, Any]) -> list[str]:
    return [key for key, value in settings.items() if PATH_ARGUMENT.fullmatch(key) and isinstance(value, str)]
