// IEEE 754 binary64 in integer arithmetic, which WGSL guarantees on every GPU.
// A Real is (low word, high word). Results are rounded to nearest, ties to even.
//
// A kernel whose numbers have been scaled to about 1 may do without the WHOLE_RANGE. Subnormal numbers may then become
// zero, and infinity NaN. That leaves less than half the code, which a driver compiles anew at each use.

alias Real = vec2u;
alias Pair = vec4u;

const SIGN = 0x80000000u;
const REAL_ONE = Real(0u, 0x3ff00000u);
const REAL_INFINITY = Real(0u, 0x7ff00000u);
const REAL_NAN = Real(0u, 0x7ff80000u);

fn pair(x: Real, y: Real) -> Pair { return Pair(x, y); }
fn first(z: Pair) -> Real { return z.xy; }
fn second(z: Pair) -> Real { return z.zw; }

fn real_neg(a: Real) -> Real { return Real(a.x, a.y ^ SIGN); }
fn real_abs(a: Real) -> Real { return Real(a.x, a.y & ~SIGN); }
fn real_is_zero(a: Real) -> bool { return ((a.y << 1u) | a.x) == 0u; }
fn real_is_identical(a: Real, b: Real) -> bool { return all(a == b) | (real_is_zero(a) & real_is_zero(b)); }
fn real_is_one(a: Real) -> bool { return all(a == REAL_ONE); }
fn real_is_nan(a: Real) -> bool { return ((a.y & ~SIGN) | min(a.x, 1u)) > REAL_INFINITY.y; }
fn real_is_smaller(a: Real, b: Real) -> bool { return is_below(real_abs(a), real_abs(b)); }

fn real_is_huge(a: Real) -> bool { return exponent_field(a) >= 0x7fcu; }
fn real_is_tiny(a: Real) -> bool { return exponent_field(a) < 55u; }
fn power_of_two(n: i32) -> Real { return Real(0u, u32(1023 + n) << 20u); }
fn real_half(a: Real) -> Real { return real_mul(a, power_of_two(-1)); }

fn magnitude_key(a: Real) -> vec2u { return real_abs(a); }

// f32.wgsl describes these.
fn order_key(a: Real) -> vec2u {
  let centred = select(a, negate_wide(real_abs(a)), a.y >= SIGN);
  return select(centred ^ vec2u(0u, SIGN), vec2u(0xffffffffu), real_is_nan(a));
}
fn sign_bit(a: Real) -> u32 { return a.y >> 31u; }
fn reversed(a: Real) -> Real { return real_neg(a); }
fn roughly(a: Real) -> f32 {
  // The exponents' biases differ by 896, and those of normal f32 run from 1 to 254.
  let high = clamp(a.y & ~SIGN, 897u << 20u, 1150u << 20u) - (896u << 20u);
  return bitcast<f32>((a.y & SIGN) | (high << 3u) | (a.x >> 29u));
}
fn from_order_key(key: vec2u, sign: u32) -> Real {
  let centred = key ^ vec2u(0u, SIGN);
  return select(select(centred, negate_wide(centred) | vec2u(0u, SIGN), sign == 1u), REAL_NAN, key.y == 0xffffffffu);
}

fn exponent_field(a: Real) -> u32 { return (a.y >> 20u) & 0x7ffu; }

// Whether neither exponent field marks a zero, a subnormal, an infinity or a NaN.
fn both_normal(a: u32, b: u32) -> bool { return max(a - 1u, b - 1u) < 0x7feu; }

// 64-bit integers. Every shift count is masked, since Firefox leaves 32 or more undefined on Vulkan.

// The bits that a shift by n mod 32 pushes out of a word. It takes two steps, because for n = 0
// a single one would shift by 32.
fn pushed_out_left(word: u32, n: u32) -> u32 { return (word >> 1u) >> (~n & 31u); }
fn pushed_out_right(word: u32, n: u32) -> u32 { return (word << 1u) << (~n & 31u); }

fn shift_left(v: vec2u, n: u32) -> vec2u { // n < 64
  let low = v.x << (n & 31u);
  return select(vec2u(low, (v.y << (n & 31u)) | pushed_out_left(v.x, n)), vec2u(0u, low), n >= 32u);
}

fn shift_right(v: vec2u, n: u32) -> vec2u { // n < 64
  let high = v.y >> (n & 31u);
  return select(vec2u((v.x >> (n & 31u)) | pushed_out_right(v.y, n), high), vec2u(high, 0u), n >= 32u);
}

// If any bit that is shifted out was set, so is the lowest bit of the result: the *sticky* bit.
// Rounding only needs to know whether there was anything there.
fn shift_right_sticky(v: vec2u, count: u32) -> vec2u {
  let n = min(count, 63u);
  let w = select(v, vec2u(v.y, 0u), n >= 32u);
  let lost = select(0u, v.x, n >= 32u) | pushed_out_right(w.x, n);
  return vec2u((w.x >> (n & 31u)) | pushed_out_right(w.y, n) | min(lost, 1u), w.y >> (n & 31u));
}

fn leading_zeros(v: vec2u) -> u32 {
  return zeros_above(select(v.y, v.x, v.y == 0u)) + select(0u, 32u, v.y == 0u);
}

// A finite, non-zero magnitude: the significand has its leading one at bit 52.
struct Parts { significand: vec2u, exponent: i32 }

fn normal_parts(a: Real) -> Parts {
  return Parts(vec2u(a.x, (a.y & 0xfffffu) | 0x100000u), i32(exponent_field(a)));
}

fn parts(a: Real) -> Parts {
  let field = exponent_field(a);
  let significand = vec2u(a.x, (a.y & 0xfffffu) | (min(field, 1u) << 20u));
  let n = leading_zeros(significand) - 11u;
  return Parts(shift_left(significand, n), i32(max(field, 1u)) - i32(n));
}

// Without the whole range, zero and NaN get exponents so far out that any product with them underflows or overflows.
const EXPONENT_OF_ZERO = -0x1000;
const EXPONENT_OF_NAN = 0x20000;

// The parts of a factor, if it is normal or the kernel lacks the whole range.
fn factor_parts(a: Real) -> Parts {
  let p = normal_parts(a);
  if (WHOLE_RANGE) { return p; }
  return Parts(p.significand, select(select(p.exponent, EXPONENT_OF_ZERO, p.exponent == 0), EXPONENT_OF_NAN, p.exponent == 0x7ff));
}

// `significand` has its leading one at bit 62; the ten bits below the result decide the rounding.
fn round_to_normal(sign: u32, exponent: i32, significand: vec2u) -> Real {
  let m = add_wide(significand, vec2u(0x1ffu + ((significand.x >> 10u) & 1u), 0u));
  return Real((m.x >> 10u) | (m.y << 22u), sign | ((u32(exponent - 1) << 20u) + (m.y >> 10u)));
}

// The same for any exponent.
fn round_to_real(sign: u32, exponent: i32, significand: vec2u) -> Real {
  var e = exponent;
  var m = significand;
  if (u32(e - 1) >= 0x7feu) {
    if (e > 0) { return Real(0u, sign | REAL_INFINITY.y); }
    m = shift_right_sticky(m, u32(1 - e));
    e = 1;
  }
  return round_to_normal(sign, e, m);
}

// The same within the kernel's range.
fn round_result(sign: u32, exponent: i32, significand: vec2u) -> Real {
  if (WHOLE_RANGE) { return round_to_real(sign, exponent, significand); }
  let beyond = Real(0u, select(sign, REAL_NAN.y, exponent > 0));
  return select(beyond, round_to_normal(sign, exponent, significand), u32(exponent - 1) < 0x7feu);
}

// Limbs of 14 bits, so that a column of four products cannot overflow.
fn limbs(m: vec2u) -> vec4u {
  return vec4u(m.x & 0x3fffu, (m.x >> 14u) & 0x3fffu, ((m.x >> 28u) | (m.y << 4u)) & 0x3fffu, m.y >> 10u);
}

// The product of two significands, with its leading one at bit 61 or 62 and a sticky lowest bit.
fn significand_product(a: vec2u, b: vec2u) -> vec2u {
  let p = limbs(a);
  let q = limbs(b);
  let c0 = p.x * q.x;
  let c1 = (c0 >> 14u) + p.x * q.y + p.y * q.x;
  let c2 = (c1 >> 14u) + p.x * q.z + p.y * q.y + p.z * q.x;
  let c3 = (c2 >> 14u) + p.x * q.w + p.y * q.z + p.z * q.y + p.w * q.x;
  let c4 = (c3 >> 14u) + p.y * q.w + p.z * q.z + p.w * q.y;
  let c5 = (c4 >> 14u) + p.z * q.w + p.w * q.z;
  let c6 = (c5 >> 14u) + p.w * q.w;
  let sticky = min(((c0 | c1 | c2) & 0x3fffu) | (c3 & 1u), 1u);
  let low = (c5 << 27u) | ((c4 & 0x3fffu) << 13u) | ((c3 & 0x3fffu) >> 1u) | sticky;
  return vec2u(low, (c6 << 9u) | ((c5 & 0x3fffu) >> 5u));
}

fn real_mul(a: Real, b: Real) -> Real {
  let sign = (a.y ^ b.y) & SIGN;
  var p = factor_parts(a);
  var q = factor_parts(b);
  if (WHOLE_RANGE && !both_normal(exponent_field(a), exponent_field(b))) {
    let zero = real_is_zero(a) | real_is_zero(b);
    if (max(p.exponent, q.exponent) == 0x7ff) {
      return select(Real(0u, sign | REAL_INFINITY.y), REAL_NAN, zero | real_is_nan(a) | real_is_nan(b));
    }
    if (zero) { return Real(0u, sign); }
    p = parts(a);
    q = parts(b);
  }
  let m = significand_product(p.significand, q.significand);
  let short = m.y < 0x40000000u;
  let doubled = vec2u(m.x << 1u, (m.y << 1u) | (m.x >> 31u));
  return round_result(sign, p.exponent + q.exponent - 1022 - i32(short), select(m, doubled, short));
}

// The significand with a normal number's leading one at bit 61.
fn widened(a: Real, exponent: u32) -> vec2u {
  return vec2u(a.x << 9u, (((a.y & 0xfffffu) | (min(exponent, 1u) << 20u)) << 9u) | (a.x >> 23u));
}

fn real_add(p: Real, q: Real) -> Real {
  let swap = (p.y << 1u) + u32(p.x >= q.x) <= (q.y << 1u);
  let larger = select(p, q, swap);
  let smaller = select(q, p, swap);
  let high = exponent_field(larger);
  let low = exponent_field(smaller);
  let opposite = (p.y ^ q.y) >= SIGN;
  let aligned = shift_right_sticky(widened(smaller, low), max(high, 1u) - max(low, 1u));
  let sum = add_wide(widened(larger, high), select(aligned, negate_wide(aligned), opposite));
  let n = leading_zeros(sum) - 1u;
  let result = round_result(larger.y & SIGN, i32(max(high, 1u)) + 1 - i32(n), shift_left(sum, n));
  let finite = select(result, Real(0u, p.y & q.y & SIGN), (sum.x | sum.y) == 0u);
  return select(finite, select(larger, REAL_NAN, (low == 0x7ffu) & opposite), high == 0x7ffu);
}
