"""The source text of adapters for the user to start from. Nothing here imports torch."""

from string import Template

_FOR_WEIGHTS = Template('''\
"""An attnscope adapter. Fill in the three numbered parts, then open this file in attnscope."""

import torch

from attnscope.model import Adapter

WEIGHTS = $name


def build():
    # 1. Your own model, made just as it was for training. Files beside this one can be imported:
    #        from model import Transformer
    #        return Transformer(...)
    raise NotImplementedError("Fill in build() in this file, so that it returns your model.")


def load(weights=WEIGHTS):
    net = build()
    state = torch.load(weights, map_location="cpu", weights_only=True)
    net.load_state_dict(state)  # a training checkpoint may keep it in state["model"] or state["state_dict"]

    # 2. Your own tokens, each standing at its id. For a decoder-only model, source_vocab is None.
    source_vocab = ["<pad>", "<start>", "<end>", "<unk>"]
    target_vocab = ["<pad>", "<start>", "<end>", "<unk>"]

    def encode(text):
        """Text -> ids, with whatever start and end tokens the model saw in training."""
        return [source_vocab.index(word if word in source_vocab else "<unk>") for word in text.split()]

    def forward(source, target):
        """Ids (1, S) and (1, T) -> scores (1, T, V)."""
        # 3. Call the model as your training loop does, with the same masks.
        return net(source, target)

    return Adapter(
        module=net.eval(),
        forward=forward,
        encode=encode,
        source_vocab=source_vocab,
        target_vocab=target_vocab,
        start_id=1,
        end_id=2,
    )
''')

_FOR_HUB = Template('''\
"""An attnscope adapter that runs a Hugging Face model with transformers, which must be installed."""

import torch
import transformers

from attnscope.model import Adapter

MODEL = $name


def load(model: str = MODEL) -> Adapter:
    config = transformers.AutoConfig.from_pretrained(model)
    has_encoder = config.is_encoder_decoder
    family = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    net = family.from_pretrained(model, attn_implementation="eager", dtype=torch.float32).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)

    def forward(source: torch.Tensor | None, target: torch.Tensor) -> torch.Tensor:
        if has_encoder:
            return net(input_ids=source, decoder_input_ids=target, use_cache=False).logits
        return net(input_ids=target, use_cache=False).logits

    # A model may score more tokens than its tokenizer has.
    pieces = {token: piece for piece, token in tokenizer.get_vocab().items()}
    vocab = [pieces.get(token, f"⟨unused {token}⟩") for token in range(len(net.get_output_embeddings().weight))]
    generation = net.generation_config
    start = generation.decoder_start_token_id
    end = generation.eos_token_id
    positions = getattr(config.get_text_config(), "max_position_embeddings", None) or 1024
    steps = min(128, positions // 2)

    return Adapter(
        module=net,
        forward=forward,
        encode=lambda text: tokenizer(text).input_ids,
        encode_target=lambda text: tokenizer(text_target=text, add_special_tokens=has_encoder).input_ids,
        detokenize=lambda ids: tokenizer.decode(ids, skip_special_tokens=True),
        source_vocab=vocab if has_encoder else None,
        target_vocab=vocab,
        start_id=(generation.bos_token_id if start is None else start) if has_encoder else None,
        end_id=end[0] if isinstance(end, list) else end,
        max_source=positions if has_encoder else positions - steps + 1,
        max_steps=steps,
    )
''')


def starter_for_weights(weights_path: str) -> str:
    """An outline, since weights don't say what code they belong to."""
    return _FOR_WEIGHTS.substitute(name=repr(weights_path))


def starter_for_hub(model_id_or_folder: str) -> str:
    """Works as it is, for an encoder-decoder or a decoder-only model."""
    return _FOR_HUB.substitute(name=repr(model_id_or_folder))
