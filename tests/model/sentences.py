"""Writes sentences.json: what sentence-transformers makes of some sentences. Needs: pip install sentence-transformers"""

import base64
import json
from pathlib import Path

import sentence_transformers

NAME = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = [
    "How do I get my money back?",
    "",
    "You can return an unused item within thirty days for a full refund.",
    "Das Café ist heute GESCHLOSSEN, naïve 東京 🙂\tx²=3.14",
    # Past the model's 256 tokens.
    " ".join(f"Sentence number {at} says little." for at in range(60)),
]
embeddings = sentence_transformers.SentenceTransformer(NAME, device="cpu").encode(SENTENCES).astype("<f4")
answer = {"model": NAME, "version": sentence_transformers.__version__, "sentences": SENTENCES}
answer["embeddings"] = base64.b64encode(embeddings.tobytes()).decode()
Path(__file__).with_suffix(".json").write_text(json.dumps(answer, ensure_ascii=False) + "\n")
