"""An attnscope adapter that runs a Hugging Face model with transformers, which must be installed."""

import torch
import transformers

from attnscope.model import Adapter

MODEL = "google-t5/t5-small"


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
