"""Writes how_to.json: NumPy's answer to each call in the middle column of docs/how-to.md and docs/array-api.md.
python3 tests/values/how_to.py"""

import json
import re
from pathlib import Path

import numpy as np
from numpy.linalg import matrix_rank, pinv, qr
from scipy.linalg import expm, lu_factor, lu_solve
from scipy.special import erf, softmax

INPUTS = {
    "A": [[2, 7, -1], [1, 3, 4], [5, -2, 6]],
    "B": [[1, 0, 2], [-3, 1, 1], [4, 5, -2]],
    "S": [[4, 1, -1], [1, 6, 2], [-1, 2, 9]],
    "x": [0.5, -2, 3],
    "y": [3, 1, -4],
    "u": [0.25, -0.5, 0.75],
    "p": [1.5, 2, 3],
    "i": [0, 6, 2],
    "j": [2, 0, 2],
    "data": [1, 2, 3, 4],
    "indices": [2, 0],
}

# What is no expression of NumPy's.
SPELT_OUT = {
    "x += y": "x + y",
    "A[1:, :2] = 0": "np.zeros((2, 2))",
    # The standard leaves their order open.
    "unique_values(j)": "np.unique(j)",
    "F.linear(x, A, y)": "A @ x + y",
    "F.relu(x)": "np.maximum(x, 0)",
    "F.gelu(x)": "x * (1 + erf(x / np.sqrt(2))) / 2",
    "x.softmax(-1)": "softmax(x)",
    "x.topk(2)": "(np.sort(x)[::-1][:2], np.argsort(-x)[:2])",
}


def interleaved(numbers: np.ndarray) -> np.ndarray:
    return numbers.view(float) if np.iscomplexobj(numbers) else numbers.astype(float)


def answer(call: str) -> list:
    names = {name: np.array(values, float) for name, values in INPUTS.items()}
    names |= {"data": np.float32(INPUTS["data"]).tobytes(), "indices": INPUTS["indices"], "rng": np.random.default_rng(1)}
    names |= {"i": np.array(INPUTS["i"]), "j": np.array(INPUTS["j"]), "z": names["x"] + 1j * names["y"], "w": np.array([1, -np.inf, np.nan])}
    found = eval(SPELT_OUT.get(call, call), vars(np) | globals(), names)
    parts = map(np.asarray, found if isinstance(found, tuple) else [found])
    return [{"shape": part.shape, "values": interleaved(part.ravel()).tolist()} for part in parts]


page = "".join((Path(__file__).parents[2] / "docs" / name).read_text() for name in ["how-to.md", "array-api.md"])
rows = [line.split(" | ") for line in page.splitlines() if line.startswith("| ")]
calls = [call for _, theirs, ours in rows if ours.startswith("`") for call in re.findall(r"`(.*?)`", theirs)]
values = {"inputs": INPUTS, "answers": {call: answer(call) for call in calls}}
Path(__file__).with_suffix(".json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
