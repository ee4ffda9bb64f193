"""Writes a model of transformers as a GGUF file of f16, which llama.cpp's llama-quantize can then quantise.

python tests/model/write_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct smollm out.gguf
Needs: pip install torch transformers gguf
"""

import json
import sys

import gguf
import torch
import transformers


def write_gguf(model, tokenizer, cut: str, path) -> None:
    config, kind = model.config, model.config.model_type
    writer = gguf.GGUFWriter(path, kind)
    size, theta = config.hidden_size // config.num_attention_heads, config.rope_parameters["rope_theta"]
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(theta)
    writer.add_rope_dimension_count(size)

    tokens = tokenizer.convert_ids_to_tokens(list(range(config.vocab_size)))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(cut)
    writer.add_token_list(tokens)
    writer.add_token_types([3 if at in tokenizer.added_tokens_decoder else 1 for at in range(len(tokens))])
    writer.add_token_merges([" ".join(pair) for pair in json.loads(tokenizer.backend_tokenizer.to_str())["model"]["merges"]])
    writer.add_bos_token_id(tokenizer.bos_token_id)
    writer.add_eos_token_id(tokenizer.eos_token_id)
    writer.add_add_bos_token(False)
    writer.add_chat_template(tokenizer.chat_template)

    if config.rope_parameters["rope_type"] == "llama3":
        natural = theta ** (-torch.arange(0, size, 2) / size)
        writer.add_tensor("rope_freqs.weight", (natural / model.model.rotary_emb.inv_freq).numpy())
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[kind.upper()], config.num_hidden_layers)
    for name, tensor in model.named_parameters():
        tensor = tensor.detach()
        # llama.cpp turns neighbours together in this architecture, where transformers pairs the halves of a head.
        if kind == "llama" and ("q_proj" in name or "k_proj" in name):
            tensor = tensor.unflatten(0, (-1, 2, size // 2)).transpose(1, 2).flatten(0, 2)
        stored = tensor.half() if tensor.dim() == 2 else tensor.float()
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), stored.contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    name, cut, path = sys.argv[1:]
    loaded = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    write_gguf(loaded, transformers.AutoTokenizer.from_pretrained(name), cut, path)
