"""Writes losses.json: PyTorch's first losses for examples/gpt, from the same weights and with the same dropout.

Needs a build, and: pip install torch numpy
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import torch

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "bench/contenders"))
from gpt import Gpt  # noqa: E402

letters = (ROOT / "examples/gpt/sonnets.txt").read_text()
alphabet = sorted(set(letters))
CONFIG = {"vocabulary": len(alphabet), "context": 72, "width": 48, "heads": 3, "layers": 2, "sequences": 5, "dropout": 0.125}
seed = 0


def threefry(x: np.ndarray, y: np.ndarray, key: int) -> np.ndarray:
    """The first word of Threefry-2x32 with 20 rounds."""
    keys = np.array([key, 0, key ^ 0x1BD11BDA], dtype=np.uint32)
    x, y = x + keys[0], y + keys[1]
    for group in range(1, 6):
        for by in [13, 15, 26, 6] if group % 2 else [17, 29, 16, 24]:
            x = x + y
            y = ((y << by) | (y >> (32 - by))) ^ x
        x, y = x + keys[group % 3], y + keys[(group + 1) % 3] + group
    return x


def dropout(x: torch.Tensor) -> torch.Tensor:
    global seed
    rows, columns = np.indices(x.flatten(0, 1).shape, dtype=np.uint32)
    is_kept = (threefry(rows, columns, seed) >> 8) / 2**24 >= CONFIG["dropout"]
    seed = (seed + 0x9E3779B9) % 2**32
    return x * torch.from_numpy(is_kept).view_as(x) / (1 - CONFIG["dropout"])


script = f"""import {{ firstMatrices }} from "./examples/gpt/parameters.js";
process.stdout.write(new Uint8Array(firstMatrices({json.dumps(CONFIG)}).buffer));"""
matrices = bytearray(subprocess.check_output(["node", "--input-type=module", "--eval", script], cwd=ROOT))
text = torch.tensor([alphabet.index(letter) for letter in letters])
model = Gpt(CONFIG, text, torch.frombuffer(matrices, dtype=torch.float32), dropout)
losses = [model.step().item() for _ in range(20)]
Path(__file__).with_suffix(".json").write_text(json.dumps({"torch": torch.__version__, "config": CONFIG, "losses": losses}) + "\n")
