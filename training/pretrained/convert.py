"""The Python half of `misnomer import`, which runs this file with the path of a request."""

import json
import logging
import os
import sys
import warnings
from pathlib import Path
from typing import Any

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", TRANSFORMERS_VERBOSITY="error")
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
warnings.simplefilter("ignore")


def convert(request: dict[str, Any]) -> None:
    from checkpoints import load
    from graphs import write_graphs
    from references import LONGEST_TEXT, reference_of

    out, loaded = Path(request["out"]), load(request["checkpoint"], request.get("base"))
    config, tokenizer = loaded.config, loaded.tokenizer
    positions = getattr(config, "max_position_embeddings", None) or 512
    usual = {"formatVersion": 1, "window": min(tokenizer.model_max_length, positions - 2 * (positions == 514))}
    manifest = {
        **usual,
        **({"task": loaded.task} if "labels" in loaded.manifest else {}),
        **loaded.manifest,
        **request["overrides"],
    }
    writes = loaded.task == "summarize"
    task = manifest.get("task", loaded.task)
    if (task in ("generate", "summarize")) != writes or (loaded.head is not None and task != loaded.task):
        raise SystemExit(f"The checkpoint's head is for the task {loaded.task}, and not {task}.")
    if writes and request.get("quantize"):
        raise SystemExit("--quantize is for classifiers.")
    if manifest["window"] > positions and getattr(config, "max_position_embeddings", None):
        raise SystemExit(f"The model has {positions} positions, which is fewer than --window.")

    write_graphs(loaded, out)
    if request.get("quantize"):
        from onnxruntime.quantization import quantize_dynamic

        logging.disable(logging.WARNING)
        quantize_dynamic(out / "model.onnx", out / "model_quantized.onnx", per_channel=True, reduce_range=True)
    config.architectures = [type(loaded.model).__name__]
    config.save_pretrained(out)
    tokenizer.save_pretrained(out)
    if writes:
        loaded.model.generation_config.to_json_file(out / "generation_config.json")
    (out / "misnomer.json").write_text(json.dumps(manifest, indent=2) + "\n")

    texts: list[str] = request["texts"]
    questions = [[text, texts[at - 1]] if task == "clone" else [text] for at, text in enumerate(texts)]
    references = [reference_of(loaded, manifest, question) for question in questions]
    Path(request["answers"]).write_text(json.dumps({"references": references, "maxLength": LONGEST_TEXT}))


if __name__ == "__main__":
    try:
        convert(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    except ModuleNotFoundError as error:
        raise SystemExit(
            f"{sys.executable} lacks {error.name}: pip install torch transformers onnx onnxruntime"
        ) from None
    except (OSError, ValueError, RuntimeError, KeyError) as error:
        raise SystemExit(f"The checkpoint can't be converted: {error}") from None
