// What factorisations need of single precision, beyond shaders/scalar.

const DIGITS = 24;
const MAX_EXPONENT = 127;
const IS_DOUBLE = false;

fn from_magnitude_key(key: vec2u) -> Real { return bitcast<f32>(key.y); }
fn real_of(whole: u32) -> Real { return f32(whole); }
fn real_nan() -> Real { return not_a_number(); }

// The power of two of the leading bit. It is past MAX_EXPONENT for infinity and NaN.
fn exponent_of(a: Real) -> i32 {
  let bits = magnitude_bits(a);
  return select(i32(bits >> 23u) - 127, -118 - i32(zeros_above(bits)), bits < 0x800000u);
}

// A GPU may take a subnormal number for zero, so nothing is divided by one.
fn real_counts_as_zero(a: Real) -> bool { return magnitude_bits(a) < 0x800000u; }

// a · 2^power, with subnormal numbers kept on both sides.
fn real_scaled(a: Real, power: i32) -> Real {
  let bits = magnitude_bits(a);
  if (bits - 1u >= INFINITY_BITS - 1u) { return a; }
  let subnormal = bits < 0x800000u;
  let size = times_power_of_two(select(real_abs(a), f32(bits), subnormal), power - select(0, 149, subnormal));
  return bitcast<f32>(bitcast<u32>(size) | (bitcast<u32>(a) ^ bits));
}

// a / 2^steps, in less code. A subnormal result may become zero.
fn real_shrunk(a: Real, steps: u32) -> Real { return a * power_of_two(-i32(steps)); }

// x + a·b, and x + a·b + c·d
fn real_plus_product(x: Real, a: Real, b: Real) -> Real { return real_add(x, real_mul(a, b)); }
fn real_plus_products(x: Real, a: Real, b: Real, c: Real, d: Real) -> Real { return fma(c, d, fma(a, b, x)); }

// log₂|a| · OCTAVE, to a tenth of an octave.
fn rough_log(a: Real) -> i32 { return i32(magnitude_bits(a) >> 15u) - MAX_EXPONENT * OCTAVE; }

// The same number, but the compiler cannot tell, so it cannot regroup the sum that this is part of.
fn settled(a: Real, zero: u32) -> Real { return bitcast<f32>(bitcast<u32>(a) | zero); }
