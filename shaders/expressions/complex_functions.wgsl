// The elementary functions of complex numbers, with their cuts along the negative reals, as in NumPy.

fn complex_exp(z: Scalar) -> Scalar {
  // The size may overflow where a part does not, so a large one is applied in two halves.
  let is_large = is_less(power_of_two(6), re(z));
  let size = op_exp(select(re(z), real_half(re(z)), is_large));
  let again = select(REAL_ONE, size, is_large);
  if (real_is_zero(size) & !is_bounded(im(z))) { return Scalar(); }
  let x = op_multiply(op_multiply(size, op_cos(im(z))), again);
  return pair(x, select(op_multiply(op_multiply(size, op_sin(im(z))), again), im(z), real_is_zero(im(z))));
}

// The even power of two that takes a number safely away from the ends of the range.
fn even_safe_power(z: Scalar) -> i32 { return safe_power(z) & ~1; }

fn rescaled(z: Scalar, power: i32) -> Scalar {
  let n = with_sign(from_integer(u32(abs(power))), power < 0);
  return pair(op_ldexp(re(z), n), op_ldexp(im(z), n));
}

fn complex_log(z: Scalar) -> Scalar {
  let power = even_safe_power(z);
  let size = complex_abs(rescaled(z, power));
  var log_size: Real;
  if ((power == 0) & is_less(power_of_two(-1), size) & is_less(size, power_of_two(1))) {
    // Rounding the size would lose most of a small logarithm.
    let swap = real_is_smaller(re(z), im(z));
    let large = select(re(z), im(z), swap);
    let small = select(im(z), re(z), swap);
    let excess = op_add(op_multiply(op_subtract(large, REAL_ONE), op_add(large, REAL_ONE)), op_multiply(small, small));
    log_size = op_multiply(op_log1p(excess), power_of_two(-1));
  } else {
    log_size = op_add(op_log(size), op_multiply(with_sign(from_integer(u32(abs(power))), power > 0), REAL_LN2));
  }
  return pair(log_size, op_atan2(im(z), re(z)));
}

fn complex_sqrt(given: Scalar) -> Scalar {
  if (is_infinite(im(given))) { return pair(infinity(), im(given)); }
  if (is_zero(given)) { return pair(Real(), im(given)); }
  let power = even_safe_power(given);
  let z = rescaled(given, power);
  // The larger part of the root has no cancellation, and gives the other by a division.
  let large = op_sqrt(op_multiply(op_add(real_abs(re(z)), complex_abs(z)), power_of_two(-1)));
  let small = op_divide(real_abs(im(z)), op_add(large, large));
  let root = select(pair(large, op_copysign(small, im(z))), pair(small, op_copysign(large, im(z))), is_negative(re(z)));
  return rescaled(root, -power / 2);
}

// Whole exponents of up to this many bits are taken by multiplying, so that i ** 2 is exactly -1.
const BITS_OF_SMALL_POWERS = 7u;

fn complex_pow(z: Scalar, w: Scalar) -> Scalar {
  if (is_zero(w)) { return from_real(REAL_ONE); }
  if (is_zero(z)) { return select(pair(invalid(), invalid()), Scalar(), is_less(Real(), re(w))); }
  let is_small = real_is_smaller(re(w), power_of_two(i32(BITS_OF_SMALL_POWERS)));
  if (!real_is_zero(im(w)) | !is_small | has_fraction(re(w))) { return complex_exp(complex_multiply(w, complex_log(z))); }
  let n = to_integer(real_abs(re(w)));
  var result = z;
  for (var bit = firstLeadingBit(n); bit > 0u; bit--) {
    result = complex_multiply(result, result);
    if (((n >> ((bit - 1u) & 31u)) & 1u) == 1u) { result = complex_multiply(result, z); }
  }
  if (is_negative(re(w))) { return complex_divide(from_real(REAL_ONE), result); }
  return result;
}
