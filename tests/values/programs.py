"""Writes programs.json: seeded random programs of views, broadcasting and functions, with NumPy's answers.

python3 tests/values/programs.py [how many programs]

A program is some inputs, some lines of JavaScript, and what each of its arrays holds at the end. The inputs are small multiples
of ¼, so that most results are exact, and ties are common. A result that is rounded is not used again.
"""

import json
import math
import random
import string
import sys
import warnings
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

warnings.simplefilter("ignore")
f32, f64, c32, c64, u32, i32, i16, u8 = np.float32, np.float64, np.complex64, np.complex128, np.uint32, np.int32, np.int16, np.uint8
NAMES = {f32: "Float32", f64: "Float64", c32: "Complex32", c64: "Complex64", u32: "Uint32", i32: "Int32", i16: "Int16", u8: "Uint8"}
COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 160
MOST_ELEMENTS, MAX_RANK = 300, 8


class Unsuitable(Exception):
    """The step that was drawn does not apply to the array that was drawn."""


def need(holds) -> None:
    if not holds:
        raise Unsuitable


def js(value) -> str:
    return json.dumps(value, separators=(",", ":"))


def options(**given) -> str:
    return js({key: value for key, value in given.items() if value is not None})


def wide(*arrays):
    """The arrays in the type that they are computed in together."""
    dtype = np.result_type(f32, *(x.dtype for x in arrays))
    return [x.astype(dtype) for x in arrays]


def summed(x):
    return x.astype(f64) if x.dtype.kind in "iu" else x


def is_real(x) -> bool:
    return not np.iscomplexobj(x)


def is_tame(x) -> bool:
    return bool(np.isfinite(x).all())


def described(x) -> dict:
    numbers = (np.stack([x.real, x.imag], -1) if np.iscomplexobj(x) else x).ravel().tolist()
    data = [js(n) if not math.isfinite(n) else int(n) if n % 1 == 0 else float(str(x.real.dtype.type(n))) for n in numbers]
    return {"dtype": f"{NAMES[x.dtype.type]}Array", "shape": x.shape, "data": data}


class Program:
    def __init__(self, seed: int):
        self.random, self.numbers = random.Random(seed), np.random.default_rng(seed)
        self.dtype = self.random.choice([f32] * 8 + [f64] * 4 + [c32, c64, u32, i32, i16, u8])
        self.inputs, self.lines, self.values, self.usable, self.rounded = {}, [], {}, [], []
        self.has_specials = self.random.random() < 0.25
        self.usable.append(self.input(self.shape(1 + seed % MAX_RANK)))

    def pick(self, *choices):
        return self.random.choice(choices)

    def shape(self, rank: int) -> list[int]:
        while True:
            shape = [self.pick(1, 2, 2, 2, 3, 3, 4, 5, 8) if rank > 2 else self.random.randint(1, 17) for _ in range(rank)]
            if math.prod(shape) <= MOST_ELEMENTS:
                break
        if self.random.random() < 0.07:
            shape[self.random.randrange(rank)] = 0
        return shape

    def input(self, shape, dtype=None, values=None) -> str:
        dtype = np.dtype(dtype or self.dtype)
        if values is None:
            values = self.numbers.integers(0 if dtype.kind == "u" else -6, 7, shape) / (1 if dtype.kind in "iu" else 4)
            values = values + 1j * self.numbers.integers(-6, 7, shape) / 4 if dtype.kind == "c" else values
            if self.has_specials and dtype.kind == "f":
                values = np.where(self.numbers.random(shape) < 0.1, self.numbers.choice([np.nan, np.nan, np.inf, -np.inf], shape), values)
        name = f"v{len(self.values)}"
        self.values[name] = np.array(values, dtype)
        self.inputs[name] = described(self.values[name])
        return name

    def add(self, text: str, value, is_view=False, is_rounded=False) -> None:
        """A result is row-major. There are no 64-bit integers here, and no arrays without an axis."""
        value = np.atleast_1d(value if is_view else np.array(value, order="C"))
        value = value.astype(u32) if value.dtype == np.int64 else value
        need(value.ndim <= MAX_RANK and value.size <= 2 * MOST_ELEMENTS)
        name = f"v{len(self.values)}"
        self.lines.append(f"const {name} = {text};")
        self.values[name] = value
        finite = value[np.isfinite(value)]
        if is_rounded:
            self.rounded.append(name)
        elif (abs(finite) < 64).all() and (finite * 16 == np.round(finite * 16)).all():
            self.usable.append(name)

    def axis(self, x) -> int:
        return self.random.randrange(-x.ndim, x.ndim)

    def axes(self, x):
        return self.pick(None, self.axis(x), self.random.sample(range(x.ndim), self.random.randint(0, x.ndim)))

    def partner(self, shape):
        """An array that broadcasts with this shape: one of the program's, or else a new one."""
        for name in self.random.sample(self.usable, len(self.usable))[:2]:
            other = self.values[name]
            if all(a == b or 1 in (a, b) for a, b in zip(shape[::-1], other.shape[::-1])):
                return name, other
        sizes = [self.pick(size, size, 1) for size in shape[self.random.randrange(len(shape)) :]]
        name = self.input(sizes, self.pick(None, None, None, f32))
        return name, self.values[name]

    def part(self, size: int) -> str:
        end = lambda: self.pick("", "", self.random.randint(-size - 1, size + 1))
        return self.pick(":", ":", "::-1", "::2", "1:", ":-1", f"{end()}:{end()}:{self.pick(1, 2, -1, -2, 3)}")

    # Each step takes an array's name and its value.

    def slice(self, a, x):
        parts = [str(self.random.randrange(-n, n)) if n and self.random.random() < 0.15 else self.part(n) for n in x.shape]
        first = self.random.randint(0, x.ndim)
        parts[first : self.random.randint(first, x.ndim)] = ["..."]
        if self.random.random() < 0.3:
            parts.insert(self.random.randint(0, len(parts)), "None")
        text = ", ".join(parts)
        self.add(f"{a}.slice`{text}`", eval(f"x[{text}]"), True)

    def transpose(self, a, x):
        axes = self.random.sample(range(x.ndim), x.ndim)
        swapped = (f"{a}.T", np.swapaxes(x, -1, -2) if x.ndim > 1 else x)
        self.add(*self.pick(*[(f"{a}.transpose({js(axes)})", x.transpose(axes))] * 3, (f"{a}.transpose()", x.T), swapped), True)

    def flip(self, a, x):
        axes = self.axes(x)
        self.add(f"{a}.flip({'' if axes is None else js(axes)})", np.flip(x, axes), True)

    def reshape(self, a, x):
        need(x.size > 0)
        shape, left = [], x.size
        for _ in range(self.random.randrange(MAX_RANK)):
            shape.append(self.pick(*[n for n in range(1, min(left, 9) + 1) if left % n == 0]))
            left //= shape[-1]
        shape.insert(self.random.randint(0, len(shape)), -1)
        self.add(f"{a}.reshape({js(shape)})", x.reshape(shape), True)

    def repeating_view(self, a, x):
        shape, axis, step = [2] * self.pick(0, 1) + [n if n != 1 else self.pick(1, 3) for n in x.shape], self.axis(x), self.pick(1, 1, 2)
        if self.random.random() < 0.5:
            return self.add(f"{a}.broadcastTo({js(shape)})", np.broadcast_to(x, shape), True)
        length = self.random.randint(0, x.shape[axis])
        windows = sliding_window_view(x, length, axis)[(slice(None),) * (axis % x.ndim) + (slice(None, None, step),)]
        self.add(f"{a}.windows({length}, {options(axis=axis, step=step)})", windows, True)

    def formula(self, a, x):
        b, given = self.partner(x.shape)
        (x, y), (a, b) = wide(x, given), (f"${{{a}}}", f"${{{b}}}")
        # Doubling a real NaN as a complex number would spread it to the imaginary part.
        doubled = 2 * (y.real if is_real(given) else y)
        shape = np.broadcast_shapes(x.shape, y.shape)
        axis = self.random.randrange(-len(shape), len(shape))
        index = np.indices(shape, sparse=True)[axis].astype(x.real.dtype)
        choices = [(f"{a} - 2 * {b}", x - doubled), (f"const d = {a} + {b}; d * d + index({axis})", (x + y) * (x + y) + index)]
        return self.pick(*choices, *[(f"{a} > {b} ? {a} : -1", np.where(x > y, x, -1))] * is_real(x))

    def expression(self, a, x):
        text, value = self.formula(a, x)
        self.add(f"expr`{text}`", value)

    def assignment(self, a, x):
        """One part of an array gets a function of another, which overlaps it."""
        need(x.flags.writeable and x.dtype.kind in "fc" and is_tame(x))
        axis = self.random.randrange(x.ndim)
        target, source = (":," * axis + part for part in self.pick(("1:", ":-1"), (":-1", "1:"), (":", "::-1"), ("::2", "::-2"), (":", ":1")))
        own, other = f"{a}.slice`{target}`", f"${{{a}.slice`{source}`}}"
        is_copy = self.pick(True, False)
        self.lines.append(f"expr.into({own})`{other if is_copy else f'${{{own}}} - {other}'}`;")
        exec(f"x[{target}] = x[{source}].copy()" if is_copy else f"x[{target}] = x[{target}] - x[{source}]")

    def along(self, x):
        axes, keep = self.axes(x), self.pick(None, None, True)
        return axes, keep, {"axis": tuple(axes) if isinstance(axes, list) else axes, "keepdims": bool(keep)}

    def extreme(self, name, x, along, skips=False):
        """NumPy finds a position only along one axis, and does not skip NaN beside an infinity."""
        axes = sorted(np.arange(x.ndim)[list(np.atleast_1d(along["axis"]).astype(int))] if along["axis"] is not None else range(x.ndim))
        need(is_real(x) and math.prod(x.shape[axis] for axis in axes) > 0)
        found = getattr(np, ("nan" if skips else "") + name[-3:])(x, tuple(axes), keepdims=True)
        if name.startswith("arg"):
            hits = np.moveaxis((x == found) | (np.isnan(x) & (not skips)), axes, range(x.ndim - len(axes), x.ndim))
            found = hits.reshape(found.size, math.prod(x.shape[axis] for axis in axes)).argmax(1).reshape(found.shape)
        return found if along["keepdims"] else found.squeeze(tuple(axes))

    def reduction(self, a, x):
        (axes, keep, along), skips = self.along(x), self.pick(None, True) if self.has_specials else None
        name = self.pick("sum", "sum", "mean", "variance", "std", "min", "max", "argmin", "argmax", "prod", "median", "norm")
        if name[-3:] in ("min", "max"):
            value = self.extreme(name, x, along, skips)
        elif name == "norm":
            need(not np.isinf(x).any())
            value = np.sqrt((np.nansum if skips else np.sum)(abs(summed(x)) ** 2, **along))
        else:
            need(name != "median" or (is_real(x) and x.size > 0 and axes != []))
            need(name in ("sum", "mean") or not np.isinf(x).any())
            value = getattr(np, ("nan" if skips else "") + name.replace("variance", "var"))(summed(x), **along)
        self.add(f"{name}({a}, {options(axis=axes, keepDims=keep, skipNaN=skips)})", value, False, name != "sum" and name[-3:] not in ("min", "max"))

    def fused(self, a, x):
        (text, terms), name = self.formula(a, x), self.pick("sum", "sum", "mean", "min", "max", "argmin", "argmax")
        axes, keep, along = self.along(terms)
        value = getattr(np, name)(terms, **along) if name in ("sum", "mean") else self.extreme(name, terms, along)
        self.add(f"expr.{name}({options(axis=axes, keepDims=keep)})`{text}`", value, False, name == "mean")

    def truth(self, a, x):
        axes, keep, along = self.along(x)
        name, function, dtype = self.pick(("any", np.any, f32), ("all", np.all, f32), ("countNonzero", np.count_nonzero, u32))
        self.add(f"{name}({a}, {options(axis=axes, keepDims=keep)})", np.array(function(x, **along), dtype))

    def running(self, a, x):
        name, axis, n = self.pick("cumsum", "cumprod", "diff"), self.pick(None, self.axis(x), self.axis(x)), self.pick(0, 1, 1, 2)
        if name == "diff":
            ends = self.pick({}, {"prepend": 1}) if n else {}
            value = np.diff(*wide(x), n, axis or 0, **{key: wide(x)[0].dtype.type(1) for key in ends})
            return self.add(f"diff({a}, {options(axis=axis or 0, n=n, **ends)})", value)
        need(name == "cumsum" or (not np.isinf(x).any() and x.size < 60))
        self.add(f"{name}({a}, {options(axis=axis)})", getattr(np, name)(summed(x), axis), False, name == "cumprod")

    def order(self, a, x):
        need(is_real(x))
        name, axis = self.pick("sort", "argsort", "topK", "topK", "searchsorted"), self.axis(x)
        if name == "searchsorted":
            side, edges = self.pick("left", "right"), self.input([5], x.dtype)
            places = np.searchsorted(np.sort(self.values[edges]), x, side)
            return self.add(f"searchsorted(sort({edges}), {a}, {options(side=side)})", places)
        if name != "topK":
            return self.add(f"{name}({a}, {options(axis=axis)})", getattr(np, name)(x, axis, kind="stable"))
        k, largest, part = self.random.randint(0, x.shape[axis]), self.pick(True, True, False), self.pick("values", "indices")
        keys = np.where(np.isnan(x), 1e9, np.clip(x.astype(f64), -1e6, 1e6))
        indices = np.take(np.argsort(-keys if largest else keys, axis, kind="stable"), range(k), axis)
        self.add(f"topK({a}, {k}, {options(axis=axis, largest=largest)}).{part}", indices if part == "indices" else np.take_along_axis(x, indices, axis))

    def indexing(self, a, x):
        axis, name = self.axis(x), self.pick("take", "takeAlong", "segmentSum")
        dtype, size = self.pick(u32, f32, f64, i32), x.shape[axis]
        if name == "segmentSum":
            leading = x.shape[: self.pick(1, 1, x.ndim)]
            ids, sums = self.numbers.integers(0, 3, leading), np.zeros((4, *x.shape[len(leading) :]), summed(x).dtype)
            np.add.at(sums, ids, x)
            return self.add(f"segmentSum({a}, {self.input(leading, dtype, ids)}, 4)", sums)
        need(size > 0)
        shape = self.pick([3], [2, 2], [0]) if name == "take" else [3 if at == axis % x.ndim else self.pick(n, n, 1) for at, n in enumerate(x.shape)]
        indices = self.numbers.integers(0 if dtype is u32 else -size, size, shape)
        value = np.take(x, indices, axis) if name == "take" else np.take_along_axis(x, indices, axis)
        self.add(f"{name}({a}, {self.input(shape, dtype, indices)}, {options(axis=axis)})", value)

    def arrangement(self, a, x):
        axis, name = self.axis(x), self.pick("concat", "stack", "pad", "pad", "roll", "tile", "repeat", "tril", "triu", "diag", "meshgrid")
        if name in ("concat", "stack"):
            value = (np.concatenate if name == "concat" else np.stack)([x, np.flip(x)], axis)
            return self.add(f"{name}([{a}, {a}.flip()], {options(axis=axis)})", value)
        if name == "pad":
            widths = [[self.pick(0, 1, 7), self.pick(0, 2)] if at == axis % x.ndim or x.ndim < 4 else [0, 0] for at in range(x.ndim)]
            mode = self.pick("constant", "edge", "reflect", "symmetric", "wrap") if x.size else "constant"
            value = np.pad(x, widths, mode, **({"constant_values": 3} if mode == "constant" else {}))
            return self.add(f"pad({a}, {js(widths)}, {options(mode=mode, constantValues=3 if mode == 'constant' else None)})", value)
        if name == "roll":
            shift, axes = self.pick((3, None), (-1, axis), ([1, -7], [axis, 0]))
            return self.add(f"roll({a}, {js(shift)}, {options(axis=axes)})", np.roll(x, shift, axes))
        if name == "tile":
            counts = [self.pick(1, 1, 1, 2) for _ in range(self.random.randint(1, x.ndim + 1))]
            return self.add(f"tile({a}, {js(counts)})", np.tile(x, counts))
        if name == "repeat":
            counts, axis = self.pick((2, None), (2, axis), ([self.pick(0, 1, 2) for _ in range(x.shape[axis])], axis))
            return self.add(f"repeat({a}, {js(counts)}, {options(axis=axis)})", np.repeat(x, counts, axis))
        if name == "meshgrid":
            indexing, part = self.pick("xy", "ij"), self.pick(0, 1)
            other = self.input([2])
            return self.add(f"meshgrid({a}, {other}, {options(indexing=indexing)})[{part}]", np.meshgrid(x, self.values[other], indexing=indexing)[part])
        k = self.pick(0, 1, -2)
        need(x.ndim > 1 or name == "diag")
        self.add(f"{name}({a}, {options(k=k)})", np.diagonal(x, k, -2, -1) if name == "diag" and x.ndim > 1 else getattr(np, name)(x, k))

    def product(self, a, x):
        need(is_tame(x) and not self.has_specials)
        name = self.pick("matmul", "matmul", "einsum", "einsum", "einsum", "outer", "trace")
        if name == "trace":
            need(x.ndim > 1)
            return self.add(f"trace({a}, {options(offset=1)})", np.trace(summed(x), 1, -2, -1))
        if name != "einsum":
            leading = [self.pick(n, 1) if n != 1 else 2 for n in x.shape[self.pick(0, 1) : -2]]
            b = self.input(self.pick([x.shape[-1]], [*leading, x.shape[-1], 2]) if name == "matmul" else [2])
            return self.add(f"{name}({a}, {b})", getattr(np, name)(*wide(x, self.values[b])))
        sizes = dict(zip(string.ascii_lowercase, x.shape)) | {"y": 2, "z": 3}
        groups, names = ["".join(list(sizes)[: x.ndim])], [a]
        for _ in range(self.pick(0, 1, 1, 1, 2)):
            groups.append("".join(self.random.choices(list(sizes), k=self.random.randint(1, 3))))
            names.append(self.input([sizes[label] for label in groups[-1]]))
        labels = sorted(set("".join(groups)))
        text = ",".join(groups) + self.pick("", *["->" + "".join(self.random.sample(labels, self.random.randint(0, len(labels))))] * 4)
        need(len(labels) <= MAX_RANK)
        self.add(f"einsum({js(text)}, {', '.join(names)})", np.einsum(text, *wide(*(self.values[name] for name in names))))

    def statistic(self, a, x):
        need(is_real(x) and x.size > 0 and not np.isinf(x).any())
        name = self.pick("quantile", "quantile", "histogram", "cov", "bincount")
        if name == "quantile":
            (axes, keep, along), q, skips = self.along(x), self.pick(0.3, [0, 0.9, 1]), self.pick(None, True)
            need(axes != [])
            value = np.array((np.nanquantile if skips else np.quantile)(x.astype(f64), q, **along), summed(x).dtype)
            return self.add(f"quantile({a}, {js(q)}, {options(axis=axes, keepDims=keep, skipNaN=skips)})", value, False, True)
        if name == "histogram":
            (bins, ends), part = self.pick((4, None), (8, [-1, 1]), ([-1, 0, 0.25, 3], None)), self.pick(0, 0, 1)
            value = np.histogram(summed(x[np.isfinite(x)]), bins, ends)[part]
            return self.add(f"histogram({a}, {options(bins=bins, range=ends)}).{['counts', 'edges'][part]}", value, False, True)
        need(is_tame(x))
        if name == "cov":
            need(x.ndim == 2 and min(x.shape) > 1)
            by_rows = self.pick(True, False)
            return self.add(f"cov({a}, {options(rowVar=by_rows)})", np.cov(x, rowvar=by_rows).astype(wide(x)[0].dtype), False, True)
        self.add(f"await bincount(expr`floor(abs(${{{a}}}))`)", np.bincount(abs(x).astype(int).ravel()))

    def selection(self, a, x):
        name, axis = self.pick("filter", "filter", "nonzero", "unique"), self.pick(None, None, self.axis(x))
        if name == "filter":
            shape = x.shape[: self.pick(1, x.ndim, x.ndim)] if axis is None else [x.shape[axis]]
            mask = self.numbers.integers(0, 3, shape)
            value = x[mask != 0] if axis is None else np.compress(mask != 0, x, axis)
            return self.add(f"await filter({a}, {self.input(shape, self.pick(f32, u8, u32), mask)}, {options(axis=axis)})", value)
        if name == "nonzero":
            return self.add(f"(await nonzero({a})).at({axis or 0})", np.nonzero(x)[axis or 0])
        need(is_real(x))
        found = dict(zip(["values", "index", "inverse", "counts"], np.unique(x, True, True, True)))
        part = self.pick(*found)
        value = found[part].reshape(x.shape) if part == "inverse" else found[part]
        self.add(f"await unique({a})" if part == "values" else f"(await unique({a}, {{ return{part.title()}: true }})).{part}", value)

    def written(self) -> dict:
        views = [self.slice, self.slice, self.transpose, self.transpose, self.flip, self.reshape, self.repeating_view]
        functions = [self.expression, self.assignment, self.reduction, self.fused] * 2 + [self.truth, self.running, self.order]
        functions += [self.indexing, self.arrangement, self.arrangement, self.product, self.product, self.statistic, self.selection]
        for steps in [views, views, functions, views, functions]:
            for _ in range(20):
                name = self.pick(self.usable[-1], self.usable[-1], *self.usable[-3:])
                try:
                    self.pick(*steps)(name, self.values[name])
                    break
                except Unsuitable:
                    pass
        # A view that has a view or a function made of it is checked through that.
        used = lambda name: any(f"{name}{after}" in line.split(" = ", 1)[-1] for line in self.lines for after in ".,)}")
        assigns = any(line.startswith("expr.into") for line in self.lines)
        checked = [name for name, x in self.values.items() if not used(name) or (x.base is None and (assigns or name not in self.inputs))]
        results = {name: described(self.values[name]) for name in checked}
        return {"inputs": self.inputs, "lines": self.lines, "results": results, "rounded": self.rounded}


text = ",\n".join(js(Program(seed).written()) for seed in range(COUNT))
Path(__file__).with_suffix(".json").write_text(f"[\n{text}\n]\n")
