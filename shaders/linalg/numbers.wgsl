// The arithmetic that factorisations share, in any precision.

// The unit of `rough_log`.
const OCTAVE = 256;

// A bound for a loop that must stay one. Drivers write short loops out, which in f64 multiplies the time to compile.
fn rolled(count: u32) -> u32 { return count + params.zero; }

fn real_sub(a: Real, b: Real) -> Real { return real_add(a, real_neg(b)); }
fn plus_product(x: Scalar, a: Scalar, b: Scalar) -> Scalar {
  if (COMPLEX) { return add(x, mul(a, b)); }
  return from_real(real_plus_product(re(x), re(a), re(b)));
}
fn minus_product(x: Scalar, a: Scalar, b: Scalar) -> Scalar { return plus_product(x, neg(a), b); }
fn plus_products(x: Scalar, a: Scalar, b: Scalar, c: Scalar, d: Scalar) -> Scalar {
  if (COMPLEX) { return sum_value(sum_add_product(sum_add_product(sum_add(Sum(), x), a, b), c, d)); }
  return from_real(real_plus_products(re(x), re(a), re(b), re(c), re(d)));
}
fn real_is_finite(a: Real) -> bool { return rough_log(a) < (MAX_EXPONENT + 1) * OCTAVE; }
fn counts_as_zero(a: Scalar) -> bool { return real_counts_as_zero(re(a)) & real_counts_as_zero(im(a)); }
fn scalar_nan() -> Scalar { return from_parts(real_nan(), real_nan()); }
fn scaled(a: Scalar, power: i32) -> Scalar { return from_parts(real_scaled(re(a), power), real_scaled(im(a), power)); }

// The one of greater magnitude, without its sign. NaN is the greatest of all.
fn greater(a: Real, b: Real) -> Real { return real_abs(select(a, b, real_is_smaller(a, b))); }
fn size_of(a: Scalar) -> Real { return greater(re(a), im(a)); }

fn with_sign_of(other: Real, size: Real) -> Real { return select(size, real_neg(size), sign_bit(other) == 1u); }

// |a|²
fn squared(a: Scalar) -> Real {
  if (COMPLEX) { return real_combine(re(a), re(a), im(a), im(a)); }
  return real_mul(re(a), re(a));
}

// sum + |a|²
fn with_square(sum: RealSum, a: Scalar) -> RealSum {
  if (COMPLEX) { return real_sum_add(sum, squared(a)); }
  return real_sum_add_product(sum, re(a), re(a));
}

// The square root of any number.
fn root_of(a: Real) -> Real {
  if (real_counts_as_zero(a)) { return Real(); }
  return select(real_sqrt(a), real_nan(), (sign_bit(a) == 1u) | !real_is_finite(a));
}

// By this LAPACK chooses a pivot.
fn pivot_key(a: Scalar) -> vec2u {
  if (COMPLEX) { return magnitude_key(real_add(real_abs(re(a)), real_abs(im(a)))); }
  return magnitude_key(re(a));
}

// A pivot, with its inverse where that is quicker to use. Below a zero there are only zeros, so its inverse is 0 too,
// and an LU factorisation goes on past it.
struct Divisor { value: Scalar, inverse: Scalar }

fn divisor_of(pivot: Scalar) -> Divisor {
  if (IS_DOUBLE || counts_as_zero(pivot)) { return Divisor(pivot, Scalar()); }
  return Divisor(pivot, quick_div(from_real(REAL_ONE), pivot));
}

// a / pivot. The product with the inverse is corrected once, so that two equal rows cancel exactly.
fn multiplier(a: Scalar, pivot: Divisor) -> Scalar {
  if (IS_DOUBLE) { return select(div(a, pivot.value), Scalar(), is_zero(pivot.value)); }
  let estimate = mul(a, pivot.inverse);
  return add(estimate, mul(sum_value(sum_add_product(sum_add(Sum(), a), neg(estimate), pivot.value)), pivot.inverse));
}

// An exponent that leaves room for elimination to make numbers 2^27 times larger.
const ROOMY = MAX_EXPONENT - 28;

// So great that undoing it turns any rounding error into zero again.
const POWER_OF_ZEROS = 4096;

// The power of two that gives `largest` an exponent from 0 to `highest`.
fn power_for(largest: Real, highest: i32) -> i32 {
  if (real_is_zero(largest)) { return POWER_OF_ZEROS; }
  let exponent = exponent_of(largest);
  return select(clamp(exponent, 0, highest) - exponent, 0, exponent > MAX_EXPONENT);
}

// The exponent of the larger part. Zero, infinity and NaN tell nothing of a scale, so they have one far below all others.
const NO_LEVEL = -10000;
fn level_of(a: Scalar) -> i32 {
  let exponent = exponent_of(size_of(a));
  return select(exponent, NO_LEVEL, is_zero(a) | (exponent > MAX_EXPONENT));
}

// Whether this is the level of a number, even after scaling.
fn is_level(level: i32) -> bool { return level > NO_LEVEL / 2; }

// The power of two that brings numbers up to this level to about 1; and as `power_for` does for ROOMY.
fn evening_power(level: i32) -> i32 { return select(0, -level, is_level(level)); }
fn roomy_power(level: i32) -> i32 { return select(0, clamp(level, 0, ROOMY) - level, is_level(level)); }

// What an element that is scaled by 2^power adds to the sum of the levels of its line, and to their number.
fn level_and_count(a: Scalar, power: i32) -> vec2i { return select(vec2i(), vec2i(level_of(a) + power, 1), is_level(level_of(a))); }
