"""Writes numpy_cases.json: what NumPy gives for calls of ferroblas/math. python3 tests/values/numpy_cases.py

An array is { dtype, shape, data }, with its numbers in row-major order and complex ones interleaved.
"""

import itertools
import json
import math
import warnings
from pathlib import Path

import mpmath
import numpy as np

warnings.simplefilter("ignore")
rng = np.random.default_rng(13)
f32, f64, c32, c64, u32 = np.float32, np.float64, np.complex64, np.complex128, np.uint32
NAMES = {f32: "Float32Array", f64: "Float64Array", c32: "Complex32Array", c64: "Complex64Array", u32: "Uint32Array"}
arrays, cases = [], []
mpmath.mp.dps = 40


def expm(x):
    """By mpmath, since SciPy's is off by hundreds of ULP for some of these."""
    return np.array([expm(matrix) for matrix in x] if x.ndim > 2 else mpmath.expm(mpmath.matrix(x.tolist())).tolist(), x.dtype)



def described(x: np.ndarray) -> dict:
    numbers = np.stack([x.real, x.imag], -1) if np.iscomplexobj(x) else x
    data = [int(n) if n and n % 1 == 0 else n if math.isfinite(n) else json.dumps(n) for n in numbers.ravel().tolist()]
    return {"dtype": NAMES[x.dtype.type], "shape": x.shape, "data": data}


def draw(shape, dtype, spoil=()) -> np.ndarray:
    """Multiples of ¼, with many ties. `spoil` has values to put in at random places."""
    x = rng.integers(0, 9, shape) if dtype is u32 else rng.integers(-12, 13, shape) / 4
    x = (x + 1j * rng.integers(-12, 13, shape) / 4 if dtype in (c32, c64) else x).astype(dtype)
    if spoil:
        x.flat[rng.choice(x.size, len(spoil), replace=False)] = spoil
    return x


def argument(value):
    if isinstance(value, np.ndarray):
        known = [at for at, other in enumerate(arrays) if other is value] or [len(arrays)]
        arrays[known[0] : known[0] + 1] = [value]
        return {"array": known[0]}
    if isinstance(value, list):
        return [argument(item) for item in value]
    if isinstance(value, float) and math.isinf(value):
        return {"number": json.dumps(value)}
    return {"class": NAMES[value]} if isinstance(value, type) else value


def case(name: str, args: list, result, **options) -> None:
    # There are no 64-bit integers here: positions are u32, and sums of u32 are f64.
    result = np.atleast_1d(result)
    result = result.astype({np.int64: u32, np.uint64: f64}.get(result.dtype.type, result.dtype))
    options = {key: argument(value) for key, value in options.items() if value is not None}
    cases.append({"name": name, "args": argument(args), "options": options, "result": described(result)})


def axes(x: np.ndarray) -> list:
    return [None, *range(x.ndim - 1), -1]


SPECIAL = [np.nan, np.inf, -np.inf, np.nan, -0.0, 0.0, -0.0]
samples = [draw(shape, dtype) for dtype in (f32, f64) for shape in [(7,), (3, 5), (2, 3, 4), (0,), (0, 3), (0, 2, 2)]]
samples += [draw((4, 5), dtype, SPECIAL) for dtype in (f32, f64)] + [draw((3, 5), dtype) for dtype in (u32, c32, c64)]
samples += [draw((5, 1, 2), f32), draw((1, 1), f32), np.array([2**32 - 1, 0, 2**31, 2**32 - 2], u32)]

for x, keep in zip(samples, itertools.cycle([None, None, True])):
    for axis in axes(x):
        along = {"axis": axis, "keepdims": bool(keep)}
        for name, function in {"sum": np.sum, "mean": np.mean, "variance": np.var, "std": np.std}.items():
            case(name, [x], function(x, **along), axis=axis, keepDims=keep)
        case("variance", [x], np.var(x, ddof=1, **along), axis=axis, keepDims=keep, ddof=1)
        case("norm", [x], np.linalg.norm(x, **along), axis=axis, keepDims=keep)
        case("cumsum", [x], np.cumsum(x, axis), axis=axis)
        length = x.size if axis is None else x.shape[axis]
        for shape in [(6,), (0,), (2, 2)] if length else [(0,)]:
            indices = rng.integers(0, max(length, 1), shape).astype(u32)
            case("take", [x, indices], np.take(x, indices, axis), axis=axis)
        if np.iscomplexobj(x):
            continue
        for name in ["min", "max", "argmin", "argmax"] if length else []:
            case(name, [x], getattr(np, name)(x, **along), axis=axis, keepDims=keep)
        for name in ["sort", "argsort"]:
            case(name, [x], getattr(np, name)(x, -1 if axis is None else axis, kind="stable"), axis=axis)

for shapes, axis in [
    ([(3,), (0,), (5,)], None),
    ([(2, 3), (1, 3)], None),
    ([(2, 3), (2, 0), (2, 5)], 1),
    ([(2, 2, 3), (1, 2, 3)], 0),
    ([(5, 2, 3), (5, 1, 3)], -2),
    ([(2, 2, 3), (2, 2, 1)], 2),
    ([(0, 3), (0, 3)], 0),
]:
    for types in [(f32, f32), (f32, f64), (u32, u32), (u32, f32), (c32, f64)]:
        parts = [draw(shape, dtype) for shape, dtype in zip(shapes, itertools.cycle(types))]
        case("concat", [parts], np.concatenate(parts, axis or 0), axis=axis)

PRODUCTS = [((5,), (5,)), ((3, 5), (5,)), ((3,), (3, 5)), ((3, 5), (5, 2)), ((2, 3, 5), (2, 5, 2))]
RARER = [((2, 3, 5), (5, 2)), ((3, 5), (2, 5, 2)), ((2, 3, 5), (5,)), ((5,), (2, 5, 3)), ((1, 3, 2), (4, 2, 1))]
EMPTY = [((0,), (0,)), ((2, 0), (0, 3)), ((0, 2), (2, 3)), ((0, 2, 2), (2, 2)), ((2, 2, 0), (2, 0, 2))]
for shapes, types in [
    *itertools.product(PRODUCTS, [(f32, f32), (f64, f64), (c32, c32), (c64, c64), (f32, f64), (c32, f64), (u32, f32)]),
    *itertools.product(RARER + EMPTY, [(f32, f32), (f64, f64)]),
]:
    a, b = map(draw, shapes, types)
    case("matmul", [a, b], a @ b)

BROADCASTS = [
    ((5,), (5,)), ((5,), (1,)), ((3, 5), (5,)), ((3, 5), (3, 1)), ((3, 1), (5,)), ((2, 3, 4), (3, 4)), ((2, 3, 4), (4,)),
    ((5, 1, 2), (3, 1)), ((5, 1, 1), (1, 2, 3)), ((0, 3), (3,)), ((1,), (0,)), ((0, 1, 1), (2, 2)),
]  # fmt: skip
for shapes, types in [
    *itertools.product(BROADCASTS, [(f32, f32), (f64, f64)]),
    *itertools.product([((3, 5), (5,))], [(f32, f64), (u32, f32), (c32, f32), (c32, f64), (c64, c32), (u32, c32)]),
]:
    a, b = map(draw, shapes, types)
    # The whole expression is computed in the widest type, where NumPy would widen step by step.
    wide = a.astype(np.result_type(a, b))
    case("expr", [["", " * 0.5 - ", " / (abs(", ") + ", ")"], a, b, a, 1.5], wide * 0.5 - b / (abs(wide) + 1.5))
for dtype in (c32, c64):
    a, b = draw((3, 5), dtype), draw((5,), dtype) + 4
    case("expr", [["-conj(", ") / ", " + (+", ") ** 2"], a, b, a], -np.conj(a) / b + a**2)
    case("expr", [["re(", ") > 0 ? ", " : im(", ")"], a, b, a], np.where(a.real > 0, b, a.imag))
    case("expr", [["exp(-abs(", " - ", ")) + isNaN(", ")"], a, b, a], np.exp(-abs(a - b)))
for dtype in (c32, c64):
    edges = [0, -1, complex(-1, -0.0), 1j, -4, 1 + 1e-5j, 1e30 + 1e30j, 1e-30j]
    a, b = np.concatenate([draw((9,), dtype), np.array(edges, dtype)]), draw((17,), dtype) / 2
    small = np.where(abs(a) < 9, a, 2).astype(dtype)
    case("expr", [["exp(", " * I)"], small], np.exp(small * dtype(1j)))
    case("expr", [["sqrt(", ")"], a], np.sqrt(a))
    case("expr", [["log(", ")"], a], np.log(a))
    case("expr", [["", " ** 3 + (", " + 5) ** -2"], small, small], small**3 + (small + 5) ** -2)
    case("expr", [["pow(", " / 4 + 1, ", " / 2)"], small, b], (small / 4 + 1) ** (b / 2))
    case("expr", [["(", " == 1 * I) + (", " != 0) + isFinite(", " / ", ")"], a, a, small, small], ((a == 1j) * 1 + (a != 0) + (small != 0)).astype(a.real.dtype))
for dtype in (f32, f64):
    a, b = draw((4, 5), dtype, SPECIAL), draw((5,), dtype)
    case("expr", [["copysign(", ", ", ")"], b, np.nan_to_num(a)], np.copysign(b, np.nan_to_num(a)))
for dtype in (f32, f64, c32):
    for x, axis, orders in [
        (draw((7,), dtype), None, [0, 1, 2, 3, 0.5, np.inf, -np.inf]),
        (draw((2, 3, 4), dtype), 1, [1, -1, np.inf]),
        (draw((3, 3), dtype), None, ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf]),
        (draw((3, 2, 3), dtype), (2, 0), [1, 2]),
    ]:
        for order in orders:
            case("norm", [x], np.linalg.norm(x, order, axis, axis == 1), axis=axis, keepDims=axis == 1, ord=order)
    square = (draw((2, 1, 3, 3), dtype) + 4 * np.eye(3)).astype(dtype)
    for order in [None, -2, 1, "fro"]:
        case("linalg.cond", [square], np.linalg.cond(square, order).real, ord=order)
    for x in [square / 4, square[0, 0], np.array([[0, 40], [-40, 0]], dtype), np.array([[-30]], dtype), np.zeros((2, 2), dtype)]:
        case("linalg.expm", [x], expm(x.astype(np.result_type(x, f64))).astype(dtype))
    x, y = draw((3, 6), dtype), draw((6,), dtype)
    case("cov", [x, y], np.cov(x, y, ddof=0).astype(dtype), ddof=0)
    case("cov", [y], np.cov(y).astype(dtype))
    for text, shapes in [("...ij,...jk", [(2, 1, 2, 3), (4, 3, 2)]), ("bij,bjk->bki", [(2, 3, 4), (1, 4, 5)]), ("ij,jk,kl,li", [(2, 3), (3, 4), (4, 2), (2, 2)])]:
        operands = [draw(shape, dtype) for shape in shapes]
        case("einsum", [text, *operands], np.einsum(text, *operands))
case("linalg.cond", [np.ones((2, 2), f32)], f32(np.inf), ord=1)
for dtype in (f32, f64):
    a, b = draw((4, 5), dtype, SPECIAL), draw((5,), dtype)
    case("expr", [["max(", ", ", ") * sqrt(", ")"], a, b, a], np.maximum(a, b) * np.sqrt(a))

EDGES = [0.1, 1 + 2**-24, 1 + 3 * 2**-24, 1 + 2**-24 + 2**-50, 1e-40, 2**-150, 1e-320, 1e39, 3.4028235e38, -2.5, *SPECIAL]
for source, target in itertools.product([f32, f64, c32, c64, u32], [f32, f64, c32, c64]):
    x = np.array([0, 1, 2**24 + 1, 2**24 + 3, 2**32 - 1] if source is u32 else EDGES).astype(source)
    if target in (c32, c64) or source not in (c32, c64):
        case("astype", [x, target], x.astype(target))

for dtype in (f32, f64, c32, u32):
    for shape in [[3], [2, 0], [2, 1, 3]]:
        case("zeros", [shape], np.zeros(shape, dtype), dtype=dtype)
        case("ones", [shape], np.ones(shape, dtype), dtype=dtype)
        case("full", [shape, 7], np.full(shape, 7, dtype), dtype=dtype)
    for n in (0, 5):
        case("eye", [n], np.eye(n, dtype=dtype), dtype=dtype)
    for args in [[5], [2, 9], [9, 2, -3], [3, 3], [5, 1]]:
        case("arange", args, np.arange(*args).astype(dtype), dtype=dtype)
for dtype in (f32, f64):
    case("arange", [0, 1, 0.1], np.arange(0, 1, 0.1).astype(dtype), dtype=dtype)
    for args in [[0, 1, 11], [0.3, -7.7, 50], [2, 3, 1], [2, 3, 0]]:
        case("linspace", args, np.linspace(*args, dtype=dtype), dtype=dtype)


def lines(items) -> str:
    return ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)


text = f'{{"arrays": [\n{lines(map(described, arrays))}\n], "cases": [\n{lines(cases)}\n]}}\n'
Path(__file__).with_suffix(".json").write_text(text)
