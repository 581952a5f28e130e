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
UNSET = "head_dim num_key_value_heads num_experts num_local_experts n_routed_experts num_experts_per_tok top_k_experts "
UNSET += "moe_intermediate_size n_shared_experts sliding_window"  # that some configs leave to the checkpoint
BOTH = ["linear_attention", "full_attention"]
# What the rules get wrong, by model type.
OWN = {
    "bamba": {"attn_layer_indices": [1]},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1, "use_mamba_kernels": False},
    "granitemoehybrid": {"layer_types": BOTH},
    "recurrent_gemma": {"block_types": ["recurrent", "attention"]},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"], "num_dense_layers": 1},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]]},
    "mamba2": {"num_heads": 8},
    "reformer": {"axial_pos_embds": False, "attn_layers": ["local", "local"]},
    "dbrx": {
        "attn_config": {"rope_theta": 1e4, "kv_n_heads": 2, "clip_qkv": 8.0},
        "ffn_config": {"ffn_hidden_size": 32, "hidden_size": 32},
    },
    "chameleon": {"vocabulary_map": {"<image>": 95, "IMGIMGAZ": 94}},
    "zaya": {"num_experts_per_tok": 1},
    "zamba": {
        "num_hidden_layers": 3,
        "attention_hidden_size": 64,
        "layers_block_type": ["linear_attention", "hybrid", "hybrid"],
    },
    "zamba2": {"attention_hidden_size": 64},
    "xmod": {"default_language": "en_XX"},
    "xlm": {"causal": True},
    "kolibri1_1": {"head_dim": 16, "index_num_heads": 1},
    "qwen2_5_omni_thinker": {"vision_start_token_id": 90},
    "qwen3_omni_moe_thinker": {"vision_start_token_id": 90},
    "step3p5": {"sliding_window": 4},
    "dots1": {"n_shared_experts": 1},
    "glm5_next_text": {"qk_rope_head_dim": 0},
    "nemotron_h_omni": {"video_temporal_patch_size": None},
    "inkling2_text": {"unpadded_vocab_size": VOCABULARY},
    "inkling2_loop_text": {"unpadded_vocab_size": VOCABULARY},
    "deepseek_v2": {"n_group": 1, "topk_group": 1},
    "kimi_linear": {"num_experts_per_token": 2},
}


def architectures():
    """By model type: the class's name. Of a model that also takes pictures or sound, the whole."""
    tables = "CAUSAL_LM", "MULTIMODAL_LM", "SEQ_TO_SEQ_CAUSAL_LM"
    return {kind: name for each in tables for kind, name in getattr(auto, f"MODEL_FOR_{each}_MAPPING_NAMES").items()}


def tiny_model(kind, **options):
    config = tiny_config(
        _two_berts() if kind == "encoder-decoder" else transformers.AutoConfig.for_model(kind), options
    )
    if kind == "encoder-decoder":
        config.encoder.is_decoder, config.decoder.add_cross_attention = False, True
    build = getattr(transformers, architectures()[kind])
    with torch.device("meta"):
        assert sum(each.numel() for each in build(config).parameters()) < 150e6, "not tiny"
    torch.manual_seed(0)
    model = build(config).eval()
    with torch.no_grad():  # fresh weights are so small that all attention is even, which would hide a mix-up
        for weight in model.parameters():
            weight += torch.randn_like(weight) * (0.15 if weight.ndim > 1 else 0.05)
    return model


def tiny_config(usual, options, text_width=None):
    stated, values = usual.to_dict(), {}
    layers, text_width = (
        stated.get("num_hidden_layers"),
        text_width or getattr(usual.get_text_config(), "hidden_size", 0),
    )
    for name, value in stated.items():
        part = getattr(usual, name, None) if name in usual.sub_configs else None
        if isinstance(part, transformers.PreTrainedConfig):
            values[name] = tiny_config(part, options if "text" in name or "coder" in name else {}, text_width)
        elif name in TINY and (type(value) is int or (value is None and name in UNSET.split())):
            values[name] = None if name == "sliding_window" and not _slides(stated) else TINY[name]
        elif name in IDS:
            values[name] = IDS[name]
        elif name.startswith("forced_") or name == "_name_or_path":
            continue
        elif isinstance(value, list) and len(value) == layers and layers > 2 and name != "architectures":
            other = next((each for each in value if each != value[0]), value[0])  # one layer of each kind
            values[name] = [TINY.get(name, each) for each in (value[0], other)]
        elif name.endswith(("token_id", "token_index")) and type(value) is int:
            values[name] = VOCABULARY - 1 - len(values) % 5
        elif name.endswith(("_hidden_size", "_dim")) and value == text_width:  # it joins another part to the text's
            values[name] = 32
        elif name == "vision_feature_layer":
            values[name] = [0] * len(value) if isinstance(value, list) else 0
    if "is_decoder" in stated and not stated.get("is_encoder_decoder"):
        values["is_decoder"] = stated["is_decoder"] or usual.model_type in auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
    if "kv_lora_rank" in stated:  # latent attention has no groups
        values |= {"num_key_value_heads": 4} | ({"head_dim": 4} if "head_dim" in stated else {})
    if stated.get("is_encoder_decoder"):
        values = {"decoder_start_token_id": 0, "pad_token_id": 1} | values
    rope = stated.get("rope_parameters") or {}
    if rope and (
        "mrope_section" in rope or any(x in usual.model_type for x in ("vl", "omni", "qwen3_5", "glm4v", "ocr"))
    ):
        pairs = int(values.get("head_dim", 8) * rope.get("partial_rotary_factor", 1)) // 2
        values["rope_parameters"] = rope | {"mrope_section": [pairs - pairs // 3 * 2, pairs // 3, pairs // 3]}
    return type(usual)(**values | OWN.get(usual.model_type, {}) | options)


def _slides(stated):
    return stated["sliding_window"] or "sliding_attention" in (stated.get("layer_types") or [])


def _two_berts():
    return transformers.EncoderDecoderConfig.from_encoder_decoder_configs(
        transformers.BertConfig(), transformers.BertConfig()
    )
