"""Writes expected.json and logits.f32 from transformers in f32. Needs: pip install torch transformers."""

import json
from pathlib import Path

import torch
import transformers

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
MESSAGES = [
    "What is the capital of France?",
    "Write a JavaScript function that adds two numbers.",
    "Übersetze ins Englische: „Das Café ist heute geschlossen.“ 🙂",
]
STEPS = 16

tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
model = transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
cases, first_logits = [], []
for message in MESSAGES:
    text = tokenizer.apply_chat_template([{"role": "user", "content": message}], add_generation_prompt=True, tokenize=False)
    prompt = tokenizer.encode(text, add_special_tokens=False)
    tokens, best = [], []
    for step in range(STEPS):
        with torch.no_grad():
            logits = model(torch.tensor([prompt + tokens])).logits[0, -1]
        if step == 0:
            first_logits.append(logits)
        top = logits.topk(5)
        tokens.append(top.indices[0].item())
        best.append({index.item(): round(value.item(), 5) for index, value in zip(top.indices, top.values)})
    cases.append({"message": message, "prompt": prompt, "tokens": tokens, "best": best})

folder = Path(__file__).parent
versions = {"transformers": transformers.__version__, "torch": torch.__version__}
(folder / "expected.json").write_text(json.dumps({"model": NAME, **versions, "cases": cases}, ensure_ascii=False) + "\n")
(folder / "logits.f32").write_bytes(torch.stack(first_logits).numpy().astype("<f4").tobytes())
