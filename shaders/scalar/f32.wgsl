// Single precision. A precision defines Real, RealSum and Pair (a complex number) with their
// operations; real.wgsl or complex.wgsl builds Scalar from them.
// Special values are told by their bits, since WGSL lets comparisons assume there are none.

alias Real = f32;
alias RealSum = f32;
alias Pair = vec2f;

const REAL_ONE = 1.0f;
const INFINITY_BITS = 0x7f800000u;

fn magnitude_bits(a: f32) -> u32 { return bitcast<u32>(a) & 0x7fffffffu; }

fn real_add(a: Real, b: Real) -> Real { return a + b; }
fn real_mul(a: Real, b: Real) -> Real { return a * b; }
fn real_combine(a: Real, x: Real, b: Real, y: Real) -> Real { return a * x + b * y; }
fn real_abs(a: Real) -> Real { return bitcast<f32>(magnitude_bits(a)); }
fn real_neg(a: Real) -> Real { return -a; }
fn real_is_zero(a: Real) -> bool { return magnitude_bits(a) == 0u; }
// The same bits, or both zero.
fn real_is_identical(a: Real, b: Real) -> bool { return (bitcast<u32>(a) == bitcast<u32>(b)) | (real_is_zero(a) & real_is_zero(b)); }
fn real_is_one(a: Real) -> bool { return bitcast<u32>(a) == 0x3f800000u; }
fn real_is_nan(a: Real) -> bool { return magnitude_bits(a) > INFINITY_BITS; }
fn real_is_smaller(a: Real, b: Real) -> bool { return magnitude_bits(a) < magnitude_bits(b); }

// Whether it is so near an end of the range that adding or multiplying a few such numbers may leave it.
fn real_is_huge(a: Real) -> bool { return magnitude_bits(a) >= 0x7e000000u; }
fn real_is_tiny(a: Real) -> bool { return magnitude_bits(a) < 0x0d000000u; }
fn power_of_two(n: i32) -> Real { return bitcast<f32>(u32(127 + n) << 23u); }

// Done on the bits, or a compiler would turn a/2 + b/2 into (a + b)/2, which overflows.
// Numbers whose half would be subnormal are left as they are.
fn real_half(a: Real) -> Real {
  return select(a, bitcast<f32>(bitcast<u32>(a) - 0x800000u), (magnitude_bits(a) >> 23u) - 2u < 253u);
}

// Integers in the order of the numbers' magnitudes, as (low word, high word).
fn magnitude_key(a: Real) -> vec2u { return vec2u(0u, magnitude_bits(a)); }

// Integers in the order of the numbers, with both zeros alike and NaN lowest.
fn rank_of(a: f32) -> u32 {
  let magnitude = magnitude_bits(a);
  return select(0x80000000u + select(magnitude, 0u - magnitude, bitcast<i32>(a) < 0), 0u, real_is_nan(a));
}

// The inverse of rank_of, except that -0 comes back as 0.
fn from_rank(rank: u32) -> f32 { return bitcast<f32>(u32(abs(i32(rank ^ 0x80000000u))) | (~rank & 0x80000000u)); }

// The same as two words, low word first, but with NaN highest. `from_order_key` needs the sign bit too, since
// both zeros have one key. `reversed` gives a number whose key is in the opposite order, except for NaN.
fn order_key(a: Real) -> vec2u { return vec2u(0u, rank_of(a) - 1u); }
fn sign_bit(a: Real) -> u32 { return bitcast<u32>(a) >> 31u; }
fn reversed(a: Real) -> Real { return bitcast<f32>(bitcast<u32>(a) ^ 0x80000000u); }
fn from_order_key(key: vec2u, sign: u32) -> Real {
  return bitcast<f32>(select(magnitude_bits(from_rank(key.y + 1u)) | (sign << 31u), 0x7fc00000u, key.y == 0xffffffffu));
}

// An f32 near the number, which is good only for a guess.
fn roughly(a: Real) -> f32 { return a; }

// WGSL refuses a constant that is not finite, so it passes through a variable.
fn from_bits(constant: u32) -> f32 {
  var bits = constant;
  return bitcast<f32>(bits);
}
fn not_a_number() -> f32 { return from_bits(0x7fc00000u); }

fn real_sum_add(sum: RealSum, a: Real) -> RealSum { return sum + a; }
fn real_sum_add_product(sum: RealSum, a: Real, b: Real) -> RealSum { return fma(a, b, sum); }
fn real_sum_value(sum: RealSum) -> Real { return sum; }

fn pair(x: Real, y: Real) -> Pair { return Pair(x, y); }
fn first(z: Pair) -> Real { return z.x; }
fn second(z: Pair) -> Real { return z.y; }
