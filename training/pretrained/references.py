"""What PyTorch makes of some texts. It calls each model as its authors do, and shares nothing with the export."""

from typing import Any

import torch
from checkpoints import Loaded
from torch import Tensor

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
        logits = model(**encodings[0]).logits[0]
    else:
        logits = head(torch.cat([wrapper_vector(loaded, each["input_ids"], manifest["window"]) for each in encodings]))
    return {
        **found,
        "probabilities": (torch.cat([-logits, logits]).sigmoid() if len(logits) == 1 else logits.softmax(0)).tolist(),
    }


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
