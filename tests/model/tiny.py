"""Fills tiny/ with random models as transformers and llama.cpp save them, and with what transformers computes from each.

Needs llama.cpp's programs on the PATH, and: pip install torch transformers gguf accelerate
"""

import json
import shutil
import subprocess
from pathlib import Path

import tokenizers
import torch
import transformers
from tokenizers import pre_tokenizers
from write_gguf import write_gguf

FOLDER = Path(__file__).parent / "tiny"
MESSAGE = " I'LL owe 12345 café's,\n\n  not 678! "
SPECIAL = ["<|begin_of_text|>", "<|im_start|>", "<|im_end|>", "<|eot_id|>"]
TEMPLATES = {
    "llama-bpe": "{{- bos_token }}\n{%- for message in messages %}\n  {{- message['role'] | upper + ':\\n' + message.content | trim + eos_token }}\n"
    "{%- endfor %}\n{%- if add_generation_prompt %}\nASSISTANT:\n{% endif %}",
    "qwen2": "{% if messages[0].role != 'system' %}<|im_start|>system\nBe brief.<|im_end|>\n{% endif %}{% for message in messages %}"
    "<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n",
}
SHAPES = {"vocab_size": 320, "num_attention_heads": 4, "num_key_value_heads": 2, "max_position_embeddings": 128, "rms_norm_eps": 1e-5}
SMALL = {**SHAPES, "hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
ROPE = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}


def make_tokenizer(cut: str):
    digits = 3 if cut == "llama-bpe" else 1
    words = rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|\p{{N}}{{1,{digits}}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    made = tokenizers.Tokenizer(tokenizers.models.BPE())
    in_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    # Its merges cross the places where text is cut, so that a wrong cut shows.
    made.pre_tokenizer, made.decoder = in_bytes, tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(vocab_size=320, special_tokens=SPECIAL, initial_alphabet=in_bytes.alphabet())
    made.train_from_iterator([MESSAGE, "assistant system user Be brief. ASSISTANT: USER: the thing that there was"], trainer)
    made.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Split(tokenizers.Regex(words), "isolated"), in_bytes])
    end = "<|eot_id|>" if cut == "llama-bpe" else "<|im_end|>"
    return transformers.PreTrainedTokenizerFast(tokenizer_object=made, bos_token=SPECIAL[0], eos_token=end, chat_template=TEMPLATES[cut])


def make_model(config, dtype):
    config.bos_token_id, config.eos_token_id = 0, 3
    model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.float32)
    for name, parameter in model.named_parameters():
        # Rounded so that f16 and bf16 both hold it.
        values = torch.randn_like(parameter) * (parameter.shape[-1] ** -0.5 if parameter.dim() == 2 else 0.3) + ("norm" in name)
        parameter.data = values.half().to(dtype).float()
    return model


def answer(model, tokenizer) -> dict:
    text = tokenizer.apply_chat_template([{"role": "user", "content": MESSAGE}], add_generation_prompt=True, tokenize=False)
    prompt, tokens = tokenizer.encode(text, add_special_tokens=False), []
    for _ in range(6):
        logits = model(torch.tensor([prompt + tokens])).logits[0, -1]
        tokens.append(logits.argmax().item())
    return {"text": text, "prompt": prompt, "tokens": tokens, "logits": [round(value, 6) for value in logits.tolist()]}


def check_with_llama_cpp(path: Path, expected: dict) -> None:
    """Shows that the file is one that llama.cpp reads as we mean it."""
    command = ["llama-tokenize", "--model", path, "--stdin", "--ids", "--no-escape", "--log-disable"]
    found = subprocess.run(command, input=expected["text"], capture_output=True, text=True, check=True).stdout
    assert json.loads(found) == expected["prompt"], path


torch.manual_seed(1)
torch.set_grad_enabled(False)
shutil.rmtree(FOLDER, ignore_errors=True)
cases = {}
for name, cut, dtype, config in [
    ("llama3", "llama-bpe", torch.float16, transformers.LlamaConfig(**SMALL, rope_parameters={**ROPE, "original_max_position_embeddings": 64}, attention_bias=True, mlp_bias=True)),
    ("qwen2", "qwen2", torch.bfloat16, transformers.Qwen2Config(**SMALL, tie_word_embeddings=True)),
]:
    model, tokenizer = make_model(config, dtype), make_tokenizer(cut)
    cases[name] = cases[f"{name}.gguf"] = answer(model, tokenizer)
    tokenizer.save_pretrained(FOLDER / name)
    write_gguf(model, tokenizer, cut, FOLDER / f"{name}.gguf")
    check_with_llama_cpp(FOLDER / f"{name}.gguf", cases[name])
    model.to(dtype).save_pretrained(FOLDER / name, max_shard_size="50KB" if name == "llama3" else "1GB")

# The K formats need rows of 256. transformers decodes the quantised file for itself.
config = transformers.Qwen2Config(**SHAPES, hidden_size=256, intermediate_size=256, num_hidden_layers=1, tie_word_embeddings=True)
write_gguf(make_model(config, torch.float16), tokenizer, "qwen2", FOLDER / "whole.gguf")
subprocess.run(["llama-quantize", FOLDER / "whole.gguf", FOLDER / "qwen2-Q4_K_M.gguf", "Q4_K_M"], capture_output=True, check=True)
(FOLDER / "whole.gguf").unlink()
decoded = transformers.AutoModelForCausalLM.from_pretrained(FOLDER, gguf_file="qwen2-Q4_K_M.gguf", dtype=torch.float32)
cases["qwen2-Q4_K_M.gguf"] = answer(decoded, tokenizer)
(FOLDER / "expected.json").write_text(json.dumps({"transformers": transformers.__version__, "message": MESSAGE, "cases": cases}) + "\n")
