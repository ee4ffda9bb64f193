// The functions of f32.wgsl, for double precision.

const DIGITS = 53;
const MAX_EXPONENT = 1023;
const IS_DOUBLE = true;

fn from_magnitude_key(key: vec2u) -> Real { return key; }
fn real_of(whole: u32) -> Real { return from_integer(whole); }
fn real_nan() -> Real { return REAL_NAN; }

fn exponent_of(a: Real) -> i32 { return parts(a).exponent - 1023; }

fn real_counts_as_zero(a: Real) -> bool { return real_is_zero(a) | (!WHOLE_RANGE & (exponent_field(a) == 0u)); }

fn real_scaled(a: Real, power: i32) -> Real {
  let p = parts(a);
  let result = round_to_real(a.y & SIGN, p.exponent + power, shift_left(p.significand, 10u));
  return select(result, a, real_is_zero(a) | (exponent_field(a) == 0x7ffu));
}

fn real_shrunk(a: Real, steps: u32) -> Real {
  let shrunk = select(Real(), Real(a.x, a.y - (steps << 20u)), exponent_field(a) > steps);
  return select(shrunk, a, exponent_field(a) == 0x7ffu);
}

fn rough_log(a: Real) -> i32 { return i32((a.y & ~SIGN) >> 12u) - MAX_EXPONENT * OCTAVE; }

fn settled(a: Real, zero: u32) -> Real { return a; }

// Without the whole range, a short sum is made in 64 bits and rounded once, which takes half the code and time.
// A term's size is below 2^63, in units of 2^(exponent − 1085).
struct Summand { size: vec2u, exponent: i32, sign: u32 }

fn plain_summand(x: Real) -> Summand {
  let p = factor_parts(x);
  return Summand(shift_left(p.significand, 10u), p.exponent, x.y);
}

fn product_summand(a: Real, b: Real) -> Summand {
  let p = factor_parts(a);
  let q = factor_parts(b);
  return Summand(leading_product(p.significand, q.significand), p.exponent + q.exponent - 1022, a.y ^ b.y);
}

// In two's complement, beside the term with the `top` exponent. Two spare bits leave room for three terms.
fn aligned_to(top: i32, term: Summand) -> vec2u {
  let size = shift_right(term.size, u32(min(top + 2 - term.exponent, 63)));
  return select(size, negate_wide(size), term.sign >= SIGN);
}

fn value_of_aligned(top: i32, sum: vec2u) -> Real {
  let size = select(sum, negate_wide(sum), sum.y >= SIGN);
  let n = leading_zeros(size) - 1u;
  let exponent = top + 2 - i32(n);
  let is_zero = (exponent < 1) | (((sum.x | sum.y) == 0u) & (top < EXPONENT_OF_NAN / 2));
  return select(round_result(sum.y & SIGN, exponent, shift_left(size, n)), Real(), is_zero);
}

fn real_plus_product(x: Real, a: Real, b: Real) -> Real {
  if (WHOLE_RANGE) { return real_add(x, real_mul(a, b)); }
  let p = plain_summand(x);
  let q = product_summand(a, b);
  let top = max(p.exponent, q.exponent);
  return value_of_aligned(top, add_wide(aligned_to(top, p), aligned_to(top, q)));
}

// Only for a kernel without the whole range.
fn real_plus_products(x: Real, a: Real, b: Real, c: Real, d: Real) -> Real {
  let p = plain_summand(x);
  let q = product_summand(a, b);
  let r = product_summand(c, d);
  let top = max(p.exponent, max(q.exponent, r.exponent));
  return value_of_aligned(top, add_wide(add_wide(aligned_to(top, p), aligned_to(top, q)), aligned_to(top, r)));
}
