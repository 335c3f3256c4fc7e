"""Writes tiny random checkpoints of each family and head into a folder, and PyTorch's answers for some texts."""

import json
import os
import sys
from pathlib import Path

import torch
import transformers as hf
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers
from torch import nn

out, texts = Path(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text())
torch.manual_seed(0)
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
WINDOW = 64


def tokenizer_of(kind, single="<s> $A </s>", pair="<s> $A </s> </s> $B </s>"):
    special = [*SPECIAL, "__java__"]
    if kind == "bytes":
        raw = Tokenizer(models.BPE())
        raw.pre_tokenizer, raw.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
        alphabet = pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(vocab_size=600, special_tokens=special, initial_alphabet=alphabet)
    elif kind == "unigram":
        raw = Tokenizer(models.Unigram())
        raw.pre_tokenizer, raw.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
        trainer = trainers.UnigramTrainer(vocab_size=300, special_tokens=special, unk_token="<unk>")
    else:
        raw = Tokenizer(models.WordPiece(unk_token="<unk>"))
        raw.normalizer, raw.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
        raw.decoder, trainer = decoders.WordPiece(), trainers.WordPieceTrainer(vocab_size=500, special_tokens=special)
    raw.train_from_iterator(texts, trainer)
    raw.post_processor = processors.TemplateProcessing(single, pair, [(token, at) for at, token in enumerate(special)])
    names = dict(zip(["bos_token", "pad_token", "eos_token", "unk_token"], SPECIAL, strict=True))
    inputs = ["input_ids", "attention_mask", *["token_type_ids"] * (kind == "words")]
    return hf.PreTrainedTokenizerFast(tokenizer_object=raw, model_max_length=WINDOW, model_input_names=inputs, **names)


IDS = {"vocab_size": 600, "bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}
BERT = {**IDS, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
BERT["initializer_range"] = 0.3
SIDES = {
    f"{side}_{what}": n
    for side in ("encoder", "decoder")
    for what, n in [("layers", 1), ("attention_heads", 2), ("ffn_dim", 32)]
}
BART = {**IDS, **SIDES, "d_model": 16, "max_position_embeddings": WINDOW, "init_std": 0.3}
T5 = {**IDS, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 1}
FAMILIES = {
    "roberta": (hf.RobertaConfig(**BERT, max_position_embeddings=WINDOW + 2, type_vocab_size=1), tokenizer_of("bytes")),
    "bert": (
        hf.BertConfig(**BERT, max_position_embeddings=WINDOW),
        tokenizer_of("words", pair="<s> $A </s> $B:1 </s>:1"),
    ),
    "t5": (hf.T5Config(**T5), tokenizer_of("bytes")),
    "bart": (hf.BartConfig(**BART, decoder_start_token_id=2), tokenizer_of("bytes")),
    "plbart": (hf.PLBartConfig(**BART), tokenizer_of("unigram", "$A </s> __java__", "$A $B </s> __java__")),
}


def save(name, family, kind, **changes):
    config, tokenizer = FAMILIES[family]
    model = kind.from_config(type(config).from_dict({**config.to_dict(), **changes})).eval()
    model.save_pretrained(out / name)
    tokenizer.save_pretrained(out / name)
    return model, tokenizer


def wrap(name, encoder, head=None):
    wrapper = nn.Module()
    wrapper.encoder = encoder
    if head is not None:
        wrapper.classifier = head
    (out / name).mkdir()
    torch.save(wrapper.state_dict(), out / name / "model.bin")


def pair_head():
    return nn.ModuleDict({"dense": nn.Linear(32, 16), "out_proj": nn.Linear(16, 2)})


answers = {}
for family in ["roberta", "bert", "t5", "bart"]:
    labels = {"id2label": dict(enumerate(["low", "middle", "high"]))} if family == "roberta" else {}
    model, tokenizer = save(family, family, hf.AutoModelForSequenceClassification, **labels)
    with torch.no_grad():
        fed = (tokenizer(text, truncation=True, return_tensors="pt") for text in texts)
        answers[family] = [model(**each).logits[0].softmax(0).tolist() for each in fed]
# It has room for CodeXGLUE's block.
SIGMOID = {"id2label": {0: "LABEL_0"}, "max_position_embeddings": 514}
wrap("codexglue-defect", save("sigmoid", "roberta", hf.AutoModelForSequenceClassification, **SIGMOID)[0])


def edit(file, **changes):
    (out / file).write_text(json.dumps({**json.loads((out / file).read_text()), **changes}))


THREE = {"id2label": dict(enumerate(["low", "middle", "high"]))}
save("multi-label", "roberta", hf.AutoModelForSequenceClassification, **THREE)
edit("multi-label/config.json", problem_type="multi_label_classification")
save("left", "roberta", hf.AutoModelForSequenceClassification, **THREE)
edit("left/tokenizer_config.json", truncation_side="left")
for name in ["multi-label", "left"]:
    classify = hf.pipeline("text-classification", str(out / name), device="cpu")
    scored = [{each["label"]: each["score"] for each in row} for row in classify(texts, top_k=None, truncation=True)]
    answers[name] = [[scores[label] for label in THREE["id2label"].values()] for scores in scored]
save("regression", "roberta", hf.AutoModelForSequenceClassification, id2label={0: "LABEL_0"}, problem_type="regression")
for name in ["adapter", "stale-paths", "naming-tokenizer"]:
    save(name, "roberta", hf.AutoModelForSequenceClassification)
(out / "adapter/adapter_config.json").write_text(json.dumps({"base_model_name_or_path": "../roberta"}))
edit("stale-paths/tokenizer_config.json", tokenizer_file="texts.json", vocab="texts.json", gguf_file="texts.json")
(out / "naming-tokenizer/special_tokens_map.json").write_text(json.dumps({"tokenizer_file": "bert/tokenizer.json"}))

for family in ["roberta", "t5", "bart", "plbart"]:
    base, _ = save(f"{family}-base", family, hf.AutoModel if family == "roberta" else hf.AutoModelForSeq2SeqLM)
    wrap(f"{family}-defect", base, nn.Linear(16, 2))
    wrap(f"{family}-clone", base, pair_head())


class Hostile:
    def __reduce__(self):
        return os.mkdir, (str(out / "pickle-ran"),)


torch.save({"encoder.roberta.weight": Hostile()}, out / "hostile.bin")
(out / "answers.json").write_text(json.dumps(answers))
