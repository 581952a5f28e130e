"""Every architecture that transformers can write text with, at a tiny size and with random weights."""

import torch
import transformers
from transformers.models.auto import modeling_auto as auto

VOCABULARY = 96
# Each size, under all the names that configs have for it. An option is set only where a config has it.
SIZES = {
    32: "hidden_size d_model n_embd n_embed dim emb_dim embed_dim embedding_size word_embed_proj_dim lru_width "
    "input_embedding_size output_embedding_size cross_attention_hidden_size embedding_dim attention_hidden_size",
    24: "intermediate_size d_ff ffn_dim n_inner encoder_ffn_dim decoder_ffn_dim dff d_inner dim_ff ffn_hidden_size "
    "moe_intermediate_size shared_expert_intermediate_size intermediate_size_mlp shared_intermediate_size "
    "expert_ffn_hidden_size dense_intermediate_size prefix_dense_intermediate_size feed_forward_size",
    4: "num_attention_heads n_head n_heads num_heads encoder_attention_heads decoder_attention_heads attention_heads "
    "num_encoder_attention_heads num_decoder_attention_heads num_experts num_local_experts n_routed_experts "
    "moe_num_experts rotary_dim sliding_window sliding_window_size window_size attention_window_size qk_rope_head_dim "
    "qk_nope_head_dim linear_num_value_heads linear_num_key_heads linear_num_heads mamba_d_state state_size "
    "ssm_state_size zero_expert_num mamba_chunk_size chunk_size attention_chunk_size swa_num_attention_heads",
    8: "head_dim d_kv kv_channels dim_head d_head v_head_dim qk_head_dim kv_lora_rank q_lora_rank global_head_dim "
    "linear_key_head_dim linear_value_head_dim linear_head_dim hidden_size_per_layer_input mamba_n_heads "
    "mamba_num_heads mamba_d_head mamba_head_dim laurel_rank swa_head_dim",
    2: "num_key_value_heads num_kv_heads num_experts_per_tok moe_topk moe_k top_k_experts swa_num_key_value_heads",
    1: "n_group topk_group first_k_dense_replace n_groups mamba_n_groups",
    0: "num_kv_shared_layers num_nextn_predict_layers",
    64: "max_position_embeddings n_positions max_seq_len mamba_d_ssm",
    VOCABULARY: "vocab_size src_vocab_size tgt_vocab_size decoder_vocab_size vocab_size_per_layer_input",
}
LAYERS = (
    "num_hidden_layers n_layer n_layers num_layers encoder_layers decoder_layers num_decoder_layers num_encoder_layers"
)
TINY = {name: size for size, names in SIZES.items() for name in names.split()} | dict.fromkeys(LAYERS.split(), 2)
IDS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 0}
# What the rule above gets wrong.
OWN = {}


def architectures():
    """By model type: the class's name."""
    return {**auto.MODEL_FOR_MULTIMODAL_LM_MAPPING_NAMES, **auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES} | dict(
        auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES
    )


def tiny_model(kind, **options):
    config = tiny_config(
        transformers.AutoConfig.for_model(kind) if kind != "encoder-decoder" else _two_berts(), options
    )
    build = getattr(transformers, architectures()[kind])
    with torch.device("meta"):
        assert sum(each.numel() for each in build(config).parameters()) < 60e6, "not tiny"
    torch.manual_seed(0)
    model = build(config).eval()
    with torch.no_grad():  # fresh weights are so small that all attention is even, which would hide a mix-up
        for weight in model.parameters():
            weight += torch.randn_like(weight) * (0.15 if weight.ndim > 1 else 0.05)
    return model


def tiny_config(usual, options):
    stated, values = usual.to_dict(), {}
    layers = stated.get("num_hidden_layers")
    for name, value in stated.items():
        if isinstance(
            part := getattr(usual, name, None) if name in usual.sub_configs else None, transformers.PreTrainedConfig
        ):
            values[name] = tiny_config(part, options if "text" in name or "coder" in name else {})
        elif name in TINY and (type(value) is int or (value is None and name in ("head_dim", "sliding_window"))):
            values[name] = TINY[name] if value is not None else None
        elif name in IDS:
            values[name] = IDS[name]
        elif name.startswith("forced_") or name == "_name_or_path":
            continue
        elif isinstance(value, list) and len(value) == layers and layers > 2 and name != "architectures":
            other = next((each for each in value if each != value[0]), value[0])  # one layer of each kind
            values[name] = [TINY.get(name, each) for each in (value[0], other)]
        elif name.endswith(("token_id", "token_index")) and type(value) is int:
            values[name] = VOCABULARY - 1 - len(values) % 5
    if "is_decoder" in stated and not stated.get("is_encoder_decoder") and "coder" not in usual.model_type:
        values["is_decoder"] = stated["is_decoder"] or usual.model_type in auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
    if "kv_lora_rank" in stated:  # latent attention has no groups
        values |= {"num_key_value_heads": 4} | ({"head_dim": 4} if "head_dim" in stated else {})
    if stated.get("is_encoder_decoder"):
        values.setdefault("decoder_start_token_id", 0)
    rope = stated.get("rope_parameters") or {}
    if "mrope_section" in rope or any(part in usual.model_type for part in ("vl", "omni", "qwen3_5", "glm4v", "ocr")):
        pairs = int(8 * rope.get("partial_rotary_factor", 1)) // 2
        values |= (
            {"rope_parameters": rope | {"mrope_section": [pairs - pairs // 3 * 2, pairs // 3, pairs // 3]}}
            if rope
            else {}
        )
    return type(usual)(**values | OWN.get(usual.model_type, {}) | options)


def _two_berts():
    encoder, decoder = transformers.BertConfig(), transformers.BertConfig()
    return transformers.EncoderDecoderConfig.from_encoder_decoder_configs(encoder, decoder)
