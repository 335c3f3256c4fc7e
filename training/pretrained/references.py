"""What PyTorch makes of some texts. It calls each model as its authors do, and shares nothing with the export."""

from typing import Any

import torch
from checkpoints import Loaded
from torch import Tensor
from transformers import pipeline

LONGEST_TEXT = 24


@torch.no_grad()
def reference_of(loaded: Loaded, manifest: dict[str, Any], texts: list[str]) -> dict[str, Any]:
    """`texts` is one text, or a pair."""
    model, tokenizer, head = loaded.model, loaded.tokenizer, loaded.head
    fed = [manifest.get("prefix", "") + text if head is not None or not at else text for at, text in enumerate(texts)]
    if manifest.get("whitespace") == "collapse":
        fed = [" ".join(text.split()) for text in fed]
    cut = {"truncation": True, "max_length": manifest["window"], "return_tensors": "pt"}
    encodings = [tokenizer(text, **cut) for text in fed] if head is not None else [tokenizer(*fed, **cut)]
    found = {"question": texts if texts[1:] else texts[0], "ids": [each["input_ids"][0].tolist() for each in encodings]}

    if loaded.task in ("generate", "summarize"):
        greedy = {
            "num_beams": 1,
            "do_sample": False,
            "no_repeat_ngram_size": 0,
            "min_length": 0,
            "forced_eos_token_id": None,
        }
        for name, value in greedy.items():
            setattr(model.generation_config, name, value)
        forced = int(model.generation_config.forced_bos_token_id is not None)
        written = model.generate(encodings[0]["input_ids"], max_new_tokens=LONGEST_TEXT + forced)[0]
        return {
            **found,
            "text": tokenizer.decode(written[1:], skip_special_tokens=True, clean_up_tokenization_spaces=False).strip(),
        }
    if head is None:
        return {**found, "probabilities": pipeline_scores(loaded, fed, manifest["window"])}
    # Transformers can't load a wrapper's head. Its authors put a softmax over two outputs, and a sigmoid over one.
    logits = head(torch.cat([wrapper_vector(loaded, each["input_ids"], manifest["window"]) for each in encodings]))
    scores = logits.sigmoid() if len(logits) == 1 else logits.softmax(0)
    return {**found, "probabilities": for_each_answer(scores.tolist())}


def pipeline_scores(loaded: Loaded, texts: list[str], window: int) -> list[float]:
    """Transformers' own pipeline decides how to cut the texts, and what the outputs mean."""
    # The pipeline sorts its scores and gives each a label, and a model's own labels may repeat.
    config = loaded.model.config
    config.id2label = {index: str(index) for index in range(config.num_labels)}
    classify: Any = pipeline("text-classification", model=loaded.model, tokenizer=loaded.tokenizer, device="cpu")
    question = dict(zip(["text", "text_pair"], texts, strict=False))
    [scores] = classify([question], top_k=None, truncation=True, max_length=window)
    return for_each_answer([each["score"] for each in sorted(scores, key=lambda each: int(each["label"]))])


def for_each_answer(scores: list[float]) -> list[float]:
    """A lone score is the probability of the label 1."""
    return [1 - scores[0], scores[0]] if len(scores) == 1 else scores


def wrapper_vector(loaded: Loaded, ids: Tensor, block: int) -> Tensor:
    """The wrappers pad every function to the block's size."""
    model, config = loaded.model, loaded.config
    ids = torch.nn.functional.pad(ids, (0, block - ids.shape[1]), value=config.pad_token_id)
    mask = ids.ne(config.pad_token_id)
    if not config.is_encoder_decoder:
        first: Tensor = model(input_ids=ids, attention_mask=mask)[0][0, 0]
        return first
    # BART's family shifts the source by itself.
    shifted = {"decoder_input_ids": model._shift_right(ids)} if hasattr(model, "_shift_right") else {}
    states = model(input_ids=ids, attention_mask=mask, decoder_attention_mask=mask, use_cache=False, **shifted)[0]
    last: Tensor = states[ids.eq(config.eos_token_id)][-1]
    return last
