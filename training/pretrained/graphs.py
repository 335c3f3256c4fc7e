"""Writes a loaded checkpoint as ONNX graphs."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch
from checkpoints import Loaded
from torch import Tensor, nn

AXES = {"vectors": ["batch"], "first": ["batch"], "second": ["batch"], "probabilities": ["batch"], "logits": ["batch"]}

# Their heads read the first token alone, so after the last attention no other token is worked out.
FIRST_TOKEN_FAMILIES = ("bert", "roberta", "xlm-roberta")


class Graph(nn.Module):
    def __init__(self, loaded: Loaded, function: Callable[..., Tensor]) -> None:
        super().__init__()
        self.model, self.head, self.function = loaded.model, loaded.head, function

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(*inputs)


def bias_of(mask: Tensor) -> Tensor:
    """A ready-made mask, since Transformers takes short cuts with its own that would be traced for one input only."""
    return (1.0 - mask[:, None, None, :].float()) * -1e9


def causal_bias(ids: Tensor) -> Tensor:
    steps = torch.arange(ids.shape[1])
    return (steps[None, :] > steps[:, None]).float()[None, None] * -1e9


def decode(backbone: Any, ids: Tensor, states: Tensor, mask: Tensor) -> Tensor:
    decoded: Tensor = backbone.get_decoder()(
        input_ids=ids,
        attention_mask=causal_bias(ids),
        encoder_hidden_states=states,
        encoder_attention_mask=bias_of(mask),
        use_cache=False,
    )[0]
    return decoded


def vector_of(backbone: Any, ids: Tensor, mask: Tensor) -> Tensor:
    """The first token's state; or for an encoder-decoder, the decoder's at the last `</s>`, as it reads the source."""
    config = backbone.config
    if not config.is_encoder_decoder:
        first: Tensor = backbone(input_ids=ids, attention_mask=bias_of(mask))[0][:, 0]
        return first
    states = backbone.get_encoder()(input_ids=ids, attention_mask=bias_of(mask))[0]
    # PLBART and mBART start from the language's token, which ends the source.
    wraps = config.model_type in ("plbart", "mbart")
    start = ids.gather(1, mask.sum(1, keepdim=True) - 1) if wraps else ids[:, :1] * 0 + config.decoder_start_token_id
    decoded = decode(backbone, torch.cat([start, ids[:, :-1]], 1), states, mask)
    last = ((ids == config.eos_token_id).long() * torch.arange(ids.shape[1])).argmax(1)
    return decoded[torch.arange(ids.shape[0]), last]


def write_graphs(loaded: Loaded, folder: Path) -> None:
    with ExitStack() as hooks:
        if loaded.config.model_type in FIRST_TOKEN_FAMILIES:
            last = loaded.model.base_model.encoder.layer[-1].attention.output
            hooks.enter_context(last.register_forward_pre_hook(lambda _, given: tuple(it[:, :1] for it in given)))
        trace(loaded, folder)


@torch.no_grad()
def trace(loaded: Loaded, folder: Path) -> None:
    model, head, config = loaded.model, loaded.head, loaded.config
    sample = dict(loaded.tokenizer(["int f(int x) { return x + 1; }", "void g();"], padding=True, return_tensors="pt"))
    text = {name: sample[name] for name in ("input_ids", "attention_mask")}

    def write(file: str, function: Callable[..., Tensor], inputs: dict[str, Tensor], output: str) -> None:
        axes = {name: dict(enumerate(AXES.get(name, ["batch", f"{name}_length"]))) for name in [*inputs, output]}
        if file == "decoder_model.onnx":
            axes[output] = {0: "batch", 1: "steps"}
        graph, names = Graph(loaded, function).eval(), list(inputs)
        options: dict[str, Any] = {"input_names": names, "output_names": [output], "dynamic_axes": axes}
        torch.onnx.export(graph, tuple(inputs.values()), folder / file, dynamo=False, opset_version=17, **options)

    if loaded.task in ("generate", "summarize"):
        encode = lambda ids, mask: model.get_encoder()(input_ids=ids, attention_mask=bias_of(mask))[0]  # noqa: E731
        write("encoder_model.onnx", encode, text, "last_hidden_state")

        def step(ids: Tensor, states: Tensor, mask: Tensor) -> Tensor:
            biases = {"attention_mask": bias_of(mask), "decoder_attention_mask": causal_bias(ids)}
            logits: Tensor = model(encoder_outputs=(states,), decoder_input_ids=ids, use_cache=False, **biases).logits
            return logits

        inputs = {"input_ids": text["input_ids"][:, :3], "encoder_hidden_states": encode(*text.values())}
        write("decoder_model.onnx", step, {**inputs, "encoder_attention_mask": text["attention_mask"]}, "logits")
    elif head is not None and loaded.task == "clone":
        write("model.onnx", lambda *given: vector_of(model, *given), text, "vectors")
        pair = {name: torch.zeros(2, config.hidden_size) for name in ("first", "second")}
        write("head.onnx", lambda *both: head(torch.cat(both, -1)).softmax(-1), pair, "probabilities")
    elif head is not None or config.is_encoder_decoder:
        backbone, top = (model, head) if head is not None else (model.base_model, model.classification_head)
        write("model.onnx", lambda *given: top(vector_of(backbone, *given)), text, "logits")
    else:
        if "token_type_ids" in sample and getattr(config, "type_vocab_size", 1) > 1:
            text["token_type_ids"] = sample["token_type_ids"]

        def classify(ids: Tensor, mask: Tensor, *types: Tensor) -> Tensor:
            more = {"token_type_ids": types[0]} if types else {}
            logits: Tensor = model(input_ids=ids, attention_mask=bias_of(mask), **more).logits
            return logits

        write("model.onnx", classify, text, "logits")
