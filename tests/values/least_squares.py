"""Writes least_squares.json. python3 tests/values/least_squares.py FOLDER

FOLDER has the eleven linear regression sets of NIST's Statistical Reference Datasets, which are public data, from
https://www.itl.nist.gov/div898/strd/lls/lls.shtml. Debian's gretl-data has them in /usr/share/gretl/data/nist.
For each, this keeps the data, NIST's certified coefficients, and the digits of those that a column-scaled QR reaches.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import scipy.linalg


def nist(path: Path) -> dict:
    lines = path.read_text().splitlines()
    certified = {int(found[1]): float(found[2]) for line in lines if (found := re.match(r"\s+B(\d+)\s+(\S+)\s+\S+\s*$", line))}
    table = np.array([line.split() for line in lines[60:] if line.strip()], float)
    y, x = table[:, 0], table[:, 1:]
    is_polynomial = x.shape[1] == 1
    A = x ** np.array(list(certified)) if is_polynomial else np.hstack([np.ones((len(x), 1)), x])
    norms = np.linalg.norm(A, axis=0)
    Q, R = np.linalg.qr(A / norms)
    wanted = np.array(list(certified.values()))
    error = np.abs(scipy.linalg.solve_triangular(R, Q.T @ y) / norms / wanted - 1).max()
    digits = -np.log10(max(error, 1e-15))
    return {"name": path.stem, "A": A.tolist(), "y": y.tolist(), "certified": wanted.tolist(), "digitsOfQr": round(digits, 2)}


def of_low_rank(rng: np.random.Generator, rows: int, cols: int, rank: int, most_power: int) -> dict:
    """Integers times powers of two, so that the rank is exact in f32 too."""
    A = rng.integers(-3, 4, (rows, rank)) @ rng.integers(-3, 4, (rank, cols)) * 2.0 ** rng.integers(0, most_power + 1, cols)
    b = rng.integers(-9, 10, rows)
    x = np.linalg.lstsq(A, b, rcond=1e-11)[0]
    return {"A": A.tolist(), "b": b.tolist(), "x": x.tolist(), "rank": int(np.linalg.matrix_rank(A)), "mostPower": most_power}


generator = np.random.default_rng(27)
SHAPES = [(6, 4, 2), (4, 4, 3), (3, 7, 3), (4, 7, 2), (15, 9, 6)]
values = {
    "source": "NIST/ITL Statistical Reference Datasets, linear least squares regression",
    "nist": [nist(path) for path in sorted(Path(sys.argv[1]).glob("*.dat"))],
    "lowRank": [of_low_rank(generator, *shape, power) for shape in SHAPES for power in (0, 6, 16)],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
