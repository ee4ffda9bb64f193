"""Writes gguf_blocks.json: random blocks of each format, and the f32 that the gguf package makes of them.

Needs: pip install gguf
"""

import base64
import json
from importlib.metadata import version
from pathlib import Path

import gguf
import numpy as np

# The places of the f16 numbers in a block, which must be finite.
UNITS = {"Q8_0": [0], "Q4_0": [0], "Q4_1": [0, 2], "Q5_0": [0], "Q5_1": [0, 2], "Q4_K": [0, 2], "Q5_K": [0, 2], "Q6_K": [208]}
random, formats = np.random.default_rng(1), {}
for name, units in UNITS.items():
    kind = gguf.GGMLQuantizationType[name]
    length, size = gguf.GGML_QUANT_SIZES[kind]
    # Two rows, each an odd number of blocks.
    blocks = random.integers(0, 256, (6 if length == 256 else 18, size), dtype=np.uint8)
    for at in units:
        blocks[:, at + 1] &= 0xFB
        blocks[1, at + 1] &= 0x83  # Subnormal.
    blocks[2, units[0] : units[0] + 2] = 0
    values = gguf.dequantize(blocks, kind).astype("<f4")
    formats[name] = {key: base64.b64encode(array.tobytes()).decode() for key, array in [("bytes", blocks), ("values", values)]}
Path(__file__).with_suffix(".json").write_text(json.dumps({"gguf": version("gguf"), "formats": formats}, indent=2) + "\n")
