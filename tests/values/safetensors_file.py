"""Writes arrays.safetensors with the format's own library, for tests/io. python3 tests/values/safetensors_file.py"""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

TYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "c8", "?"]
arrays = {code: np.arange(24).reshape(1, 2, 3, 4).astype(code) for code in TYPES}
save_file(arrays | {"single": np.array(2.5), "empty": np.zeros((0, 3), "f4")}, Path(__file__).parent / "arrays.safetensors", {"by": "a test"})
