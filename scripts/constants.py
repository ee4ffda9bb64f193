"""Writes the shaders' tables of constants. It needs mpmath: python3 scripts/constants.py"""

import struct
from math import prod
from pathlib import Path

from mpmath import chebyfit, erf, erfc, exp, factorial, floor, frexp, log, loggamma, mp, mpf, nint, pi, sqrt

mp.prec = 1600
SHADERS = Path(__file__).parent.parent / "shaders"


def write(name: str, comment: str, lines: list[str]) -> None:
    (SHADERS / name).write_text(f"// {comment}\n// Written by scripts/constants.py.\n\n" + "\n".join(lines) + "\n")


def words(number: int, count: int) -> list[str]:
    """Low word first, in two's complement."""
    return [f"0x{(number >> (32 * at)) & 0xFFFFFFFF:08x}u" for at in range(count)]


def rows(items: list[str], width: int) -> list[str]:
    return ["  " + ", ".join(items[at : at + width]) + "," for at in range(0, len(items), width)]


def fit(function, low, high, terms: int, tolerance) -> list[mpf]:
    """A polynomial's coefficients, from the constant one up."""
    with mp.workprec(200):
        coefficients, error = chebyfit(function, [mpf(low), mpf(high)], terms, error=True)
    assert error < tolerance, (function, float(error))
    return coefficients[::-1]


def beyond_first(function):
    """The P for which function(z) = function(0) · (1 + z · P(z))."""
    nudge = mpf(2) ** -80
    return lambda z: (function(z + nudge) / function(nudge / 2**60) - 1) / (z + nudge)


def near_erf(z):
    """erf(x) / x, of z = −x²."""
    return (erf(sqrt(-z)) / sqrt(-z)).real


def scaled_erfc(x):
    return erfc(x) * exp(x * x)


def far_erf(z):
    """erfc(x) · exp(x²) / (1 + z), of z = (2 − x) / (2 + x)."""
    return scaled_erfc(2 * (1 - z) / (1 + z)) / (1 + z)


def long(name: str, value) -> str:
    fraction, exponent = frexp(value)
    return f"const {name} = Long(vec3u({', '.join(words(int(nint(fraction * 2**96)), 3))}), {exponent}, 0u);"


def horner(name: str, comment: str, coefficients: list[mpf]) -> list[str]:
    first, *rest = [f"{float(value):.9e}" for value in reversed(coefficients)]
    steps = [f"  sum = sum * z + {value};".replace("+ -", "- ") for value in rest]
    return [f"// {comment}", f"fn {name}(z: f32) -> f32 {{", f"  var sum = {first}f;", *steps, "  return sum;", "}"]


def near_log_gamma(t):
    """log Γ(2 + t) / t"""
    t += mpf(2) ** -80
    return loggamma(2 + t) / t


def stirling(z):
    """x times what log Γ(x) has beyond (x − ½)·log x − x + ½·log 2π, of z = 1 / x²."""
    x = 1 / sqrt(z)
    return x * (loggamma(x) - (x - 0.5) * log(x) + x - log(2 * pi) / 2)


def reals(literal, terms: tuple[int, int], tolerance) -> list[str]:
    """What shaders/expressions/composed.wgsl needs of a precision."""
    near, far = fit(near_log_gamma, -0.5, 0.5, terms[0], tolerance), fit(stirling, 1e-12, 1 / 64, terms[1], tolerance)
    named = {"REAL_LN2": log(2), "REAL_PI": pi, "HALF_OF_E": exp(1) / 2, "STIRLING_CONSTANT": log(2 * pi) / 2 - 0.5}
    return [
        *(f"const {name} = {literal(value)};" for name, value in named.items()),
        "",
        "// Chebyshev fits: log Γ(2 + t) / t, for |t| up to ½; then from STIRLING on, Stirling's series in 1 / x², for x from 8.",
        f"const STIRLING = {len(near)}u;",
        f"const END_OF_LOG_GAMMA = {len(near + far)}u;",
        "const LOG_GAMMA = array(",
        *rows([literal(value) for value in near + far], 3),
        ");",
    ]


def double(value) -> str:
    return f"vec2u({', '.join(words(*struct.unpack('<Q', struct.pack('<d', float(value))), 2))})"


turn_bits = ["0u"] * 5 + words(int(floor(2 ** (32 * 38) / (2 * pi))), 38)[::-1]
write(
    "scalar/turn_bits.wgsl",
    "The bits of 2^-160 / 2π, from the binary point on.",
    ["const TURN_BITS = array(", *rows(turn_bits, 8), ");"],
)

series = {
    "FACTORIALS": ("1/2!, 1/3!, …", [1 / factorial(n) for n in range(2, 18)]),
    "ODD_INVERSES": ("1/3, 1/5, …", [1 / mpf(n) for n in range(3, 43, 2)]),
    "NEAR_ERF": ("A Chebyshev fit for erf below 1", fit(beyond_first(near_erf), -1, 0, 12, 2**-58)),
    "FAR_ERF": ("One for erf from 1 to 6", fit(beyond_first(far_erf), -0.5, mpf(1) / 3, 19, 2**-53)),
    "FAR_ERFC": ("One for erfc from 1 to 28", fit(beyond_first(far_erf), -mpf(13) / 15, mpf(1) / 3, 30, 2**-57)),
}
starts, table = [], []
for name, (comment, values) in series.items():
    starts.append(f"const {name} = {len(table)}u; // {comment}")
    table += [f"vec2u({', '.join(words(int(nint(value * 2**64)), 2))})" for value in values]
named = {"LN2": log(2), "LOG2_E": 1 / log(2), "LOG10_2": log(2) / log(10), "THIRD": 1 / mpf(3), "TURN": 2 * pi}
named |= {"NEAR_ERF_LEAD": 2 / sqrt(pi), "FAR_ERF_LEAD": far_erf(mpf(0))}
write(
    "elementary/f64_constants.wgsl",
    "Constants for f64.wgsl. SERIES holds several series' coefficients in units of 2^-64, each from the place named.",
    [*(long(*item) for item in named.items()), "", *starts, "", "const SERIES = array(", *rows(table, 3), ");", ""]
    + reals(double, (20, 7), 2**-56),
)

near_single = fit(lambda z: near_erf(-z) - 1, 1e-30, 1, 7, 2**-28)
far_single = fit(lambda z: scaled_erfc(1 / z), 0.25, 1, 8, 2**-24)
tail_single = fit(lambda z: scaled_erfc((6 / (1 + z) - 3) / sqrt(2)) / (1 + z), -mpf(2) / 3, 1, 10, 2**-26)
complement_single = fit(lambda z: scaled_erfc(4 / (1 + z) - 2) * 2 / (1 + z), -0.67, 0.6, 11, 2**-26)
write(
    "elementary/f32_fits.wgsl",
    "Constants for f32.wgsl, and Chebyshev fits.",
    [
        *horner("near_erf", "erf(x) / x - 1, of z = x², for x below 1.", near_single),
        "",
        *horner("far_erf", "erfc(x) · exp(x²), of z = 1 / x, for x from 1 to 4.", far_single),
        "",
        *horner("normal_tail", "Φ(−x) · exp(x² / 2) / u, of z = 2u − 1, where u = 3 / (3 + x), for x up to 15.", tail_single),
        "",
        *horner("scaled_erfc", "erfc(x) · exp(x²) / u, of z = 2u − 1, where u = 2 / (2 + x), for x from ½ to 10.1.", complement_single),
        "",
        *reals(lambda value: f"{float(value):.9e}f", (10, 3), 2**-27),
    ],
)

MODULI = [256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197]
LIMB_BITS, LIMBS = 20, 6
whole = prod(MODULI)


def centred(number: int, modulus: int) -> int:
    return (number + modulus // 2) % modulus - modulus // 2


def limbs(number: int) -> list[int]:
    """Signed, and low limb first."""
    found = []
    for _ in range(LIMBS):
        found.append(centred(number, 2**LIMB_BITS))
        number = (number - found[-1]) >> LIMB_BITS
    assert number == 0
    return found


weights = [centred(whole // modulus * pow(whole // modulus, -1, modulus), whole) for modulus in MODULI]
# Whatever the residues, no limb of the sum less its multiples of the whole may overflow.
for at, of_whole in enumerate(limbs(whole)):
    most = sum(p * abs(limbs(weight)[at] - of_whole * weight / whole) for p, weight in zip(MODULI, weights))
    assert most + abs(of_whole) < 2**31 - 2**LIMB_BITS
write(
    "sliced/moduli.wgsl",
    "The moduli, which are coprime. A number is Σ residue · weight, less a multiple of their product. Limbs are signed, low first.",
    [
        f"const MODULI = array({', '.join(f'{modulus}u' for modulus in MODULI)});",
        "// There is one more slice than there are moduli, for the magnitudes.",
        f"const SLICES = {len(MODULI) + 1}u;",
        "// How far each is below 256, four to a word.",
        f"const SHORTFALLS = vec4u({', '.join(words(sum((256 - p) << (8 * at) for at, p in enumerate(MODULI)), 4))});",
        f"const LIMB_BITS = {LIMB_BITS}u;",
        f"const PRODUCT_OF_MODULI = array({', '.join(map(str, limbs(whole)))});",
        "const WEIGHTS = array(",
        *(f"  array({', '.join(map(str, limbs(weight)))})," for weight in weights),
        ");",
    ],
)
