"""Tiny random Hugging Face folders whose point is their tokenizer: a chat model, and many-language ones."""

import io
import json
from functools import cache

import sentencepiece
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

TEXTS = ["the cat sat on the mat", "a dog ran to the old house", "die Katze sass auf der Matte", "be brief, user: bot"]
TEMPLATE = (
    "{{ bos_token }}be brief\n{% for each in messages %}<|{{ each.role }}|>\n{{ each.content | trim }}</s>\n"
    "{% endfor %}{% if add_generation_prompt %}<|assistant|>\n{% endif %}"
)
SEQ2SEQ = {"d_model": 24, "encoder_layers": 1, "decoder_layers": 2, "max_position_embeddings": 64}
SEQ2SEQ |= {f"{stack}_attention_heads": 3 for stack in ("encoder", "decoder")}
SEQ2SEQ |= {f"{stack}_ffn_dim": 20 for stack in ("encoder", "decoder")}
LLAMA = {"hidden_size": 24, "intermediate_size": 20, "num_hidden_layers": 2, "num_attention_heads": 3}
# The architecture, the tokenizer, and its codes for English, German and French.
MANY_LANGUAGES = {
    "m2m100": ("m2m_100", "M2M100Tokenizer", ("en", "de", "fr")),
    "nllb": ("m2m_100", "NllbTokenizer", ("eng_Latn", "deu_Latn", "fra_Latn")),
    "mbart": ("mbart", "MBartTokenizer", ("en_XX", "de_DE", "fr_XX")),
    "mbart50": ("mbart", "MBart50Tokenizer", ("en_XX", "de_DE", "fr_XX")),
}


@cache
def sentence_pieces(kind="unigram", **options):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS),
        model_writer=(proto := io.BytesIO()),
        **{"vocab_size": 40, "hard_vocab_limit": False, "model_type": kind, "minloglevel": 2} | options,
    )
    return proto.getvalue()


def write_model(folder, kind, generation=None, **options):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, **{"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2} | options
    )
    auto = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    model = auto.from_config(config, attn_implementation="eager").eval()
    for name, weight in model.named_parameters():
        weight.data.normal_(float(weight.ndim == 1 and name.endswith("weight")), 0.3)
    model.generation_config.update(**generation or {})
    model.save_pretrained(folder)
    return model


def write_chat_model(folder, template=TEMPLATE):
    """Its tokenizer adds a start token, and so does its template."""
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer, backend.decoder = pre_tokenizers.ByteLevel(False), decoders.ByteLevel()
    special, letters = ["<s>", "<pad>", "</s>", "<|user|>", "<|assistant|>"], pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=letters, show_progress=False)
    backend.train_from_iterator(TEXTS, trainer)
    backend.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, bos_token="<s>", eos_token="</s>")
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    return write_model(folder, "llama", vocab_size=len(tokenizer), **LLAMA), tokenizer


def write_many_languages(folder, kind, generation=None, **saved):
    """`saved` are the tokenizer's options."""
    architecture, name, codes = MANY_LANGUAGES[kind]
    folder.mkdir(exist_ok=True)
    (folder / "sentencepiece.bpe.model").write_bytes(proto := sentence_pieces("bpe" if kind == "nllb" else "unigram"))
    if kind == "m2m100":
        cutter = sentencepiece.SentencePieceProcessor(model_proto=proto)
        pieces = ["<s>", "<pad>", "</s>", "<unk>", *cutter.id_to_piece(list(range(3, len(cutter))))]
        (folder / "vocab.json").write_text(json.dumps({piece: index for index, piece in enumerate(pieces)}))
    if kind == "nllb":
        saved["additional_special_tokens"] = [*codes, "zho_Hans", "zho_Hant"]
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": name} | saved))
    tokenizer = getattr(transformers, name).from_pretrained(folder)
    rows = max([len(tokenizer) - 1, *getattr(tokenizer, "lang_code_to_id", {}).values()]) + 1
    options = SEQ2SEQ | {"vocab_size": rows, "decoder_start_token_id": 2, "forced_eos_token_id": None}
    return write_model(folder, architecture, generation, **options), tokenizer
