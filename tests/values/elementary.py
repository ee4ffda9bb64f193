"""Writes elementary.json: the elementary functions' true values, from mpmath.

python3 tests/values/elementary.py [how many times as many random points]

Each row has the arguments, the true value rounded to the type, and what that rounding lost, in ULP.
The rows are float64, in base64.
"""

import base64
import json
import math
import random
import sys
from pathlib import Path

import mpmath
import numpy as np
from mpmath import mpf

mpmath.mp.prec = 240
POINTS = 40 * int(sys.argv[1] if len(sys.argv) > 1 else 1)


def table(dtype) -> dict[str, str]:
    info = np.finfo(dtype)
    least, most, bits = info.minexp - info.nmant, info.maxexp, info.nmant
    reach = most * math.log(2)
    rng = random.Random(bits)

    def signed(values):
        return [rng.choice([-1, 1]) * value for value in values]

    def between(low, high):
        return [rng.uniform(low, high) for _ in range(POINTS)]

    def powers(low=least, high=most):
        return [math.ldexp(1 + rng.random(), rng.randrange(low, high)) for _ in range(POINTS)]

    def near(centre):
        return [centre * (1 + gap) for gap in signed(powers(-bits, -1))]

    def pairs(*lists):
        return [pair for first, second in lists for pair in zip(first, second)]

    def exponents(bases):
        """Those that put the power anywhere in the range."""
        bases = [float(dtype(base)) for base in bases]
        return bases, [rng.uniform(least, most) / (math.log2(base) or 1) for base in bases]

    small, anywhere, subnormal = signed(powers(-2 * bits, 1)), powers(), powers(least, info.minexp)
    # The last two are the numbers of each type that are nearest to a multiple of π/2.
    hardest = math.ldexp(6381956970095103, 797) if bits > 23 else math.ldexp(16367173, 72)
    quarters = [round(n) * math.pi / 2 for n in powers(0, 30)]
    angles = small + between(-10, 10) + signed(anywhere + powers(0, most)) + quarters + [float(info.max), hardest]
    logs = anywhere + subnormal + near(1) + between(0.4, 3) + near(2**0.5) + [1, 2, 8, 0.5, float(info.max)]
    exps = small + between(-2, 2) + between(-reach, reach) + between(least * math.log(2) - 1, -reach + 2) + near(reach)
    steps = small + between(-2, 2) + between(-7, 7) + between(-45, 45) + signed(anywhere)
    mixed = pairs((signed(anywhere), signed(powers())), (between(-3, 3), between(-3, 3)), (subnormal, subnormal[::-1]))
    whole = [(base, power) for base in [-3, 2, 5, 10, 0.5] for power in range(-2, 11)]
    unit = small + between(-1, 1) + signed([1 - gap for gap in powers(-bits, -1)]) + signed(subnormal)
    unit = [x for x in unit if abs(dtype(x)) < 1]
    # The last of each is a place where the roundings of an f32 result tend to add up.
    hyperbolic = exps + between(-40, 40) + [33.871788024902344]
    tails = steps + between(0, math.sqrt(-least * math.log(2))) + [0.822675347328186]
    gammas = between(0, 3) + between(2, 9) + between(7, 200) + near(1) + near(2) + anywhere + subnormal
    functions = {
        "exp": (mpmath.exp, exps),
        "expm1": (mpmath.expm1, exps + subnormal),
        "log": (mpmath.log, logs),
        "log2": (lambda x: mpmath.log(x, 2), logs),
        "log1p": (mpmath.log1p, [x for x in small + near(-1) + anywhere + between(-1, 2) + subnormal if dtype(x) > -1]),
        "sin": (mpmath.sin, angles),
        "cos": (mpmath.cos, angles),
        "tan": (mpmath.tan, angles),
        "tanh": (lambda x: mpmath.tanh(max(min(x, 1000), -1000)), steps),
        "erf": (lambda x: mpmath.erf(max(min(x, 10), -10)), steps + subnormal),
        "sigmoid": (lambda x: 1 / (1 + mpmath.exp(-x)), exps + between(-30, 30)),
        "log10": (mpmath.log10, logs),
        "cbrt": (lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x)), signed(logs)),
        "erfc": (lambda x: mpmath.erfc(max(min(x, 40), -40)), tails),
        "asin": (mpmath.asin, unit),
        "acos": (mpmath.acos, unit),
        "atan": (mpmath.atan, steps),
        "sinh": (mpmath.sinh, hyperbolic),
        "cosh": (mpmath.cosh, hyperbolic),
        "asinh": (mpmath.asinh, steps),
        "acosh": (mpmath.acosh, [1 + abs(x) for x in steps]),
        "atanh": (mpmath.atanh, unit),
        "lgamma": (mpmath.loggamma, gammas),
        "sqrt": (mpmath.sqrt, logs),
        "hypot": (mpmath.hypot, mixed + pairs((powers(most - 2), powers(most - 3))) + [(3, 4)]),
        "atan2": (mpmath.atan2, mixed + pairs((near(1), signed(near(1))), (near(2**0.5 - 1), near(1)))),
        "pow": (
            mpmath.power,
            pairs(*map(exponents, [anywhere, near(1), near(2**0.5), between(0.5, 2)]), (between(0, 9), between(-9, 9)))
            + whole,
        ),
    }

    def row(function, point) -> list[float]:
        args = [float(dtype(min(arg, float(info.max)))) for arg in np.atleast_1d(point)]
        exact = function(*map(mpf, args))
        ulp = mpf(2) ** max(mpmath.frexp(exact)[1] - bits - 1, least)
        rounded = mpmath.nint(exact / ulp) * ulp
        if abs(rounded) > float(info.max):
            return [*args, math.inf * mpmath.sign(exact), 0]
        return [*args, float(rounded), round(float((exact - rounded) / ulp) * 1024) / 1024]

    return {
        name: base64.b64encode(np.array([row(function, point) for point in points], "<f8")).decode()
        for name, (function, points) in functions.items()
    }


tables = {"Float32Array": table(np.float32), "Float64Array": table(np.float64)}
Path(__file__).with_suffix(".json").write_text(json.dumps(tables, indent=1) + "\n")
