// The determinant from balanced LU factors, with a thread for each matrix. The product's exponent is kept apart, so that
// nothing overflows on the way. For a LOGARITHM, `value` gets the sign, and the magnitude is fraction · 2^exponent.

fn exponent_or_zero(a: Scalar) -> i32 {
  return select(exponent_of(size_of(a)), 0, is_zero(a) | !real_is_finite(size_of(a)));
}

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  if (!present) { return; }
  var product = from_real(REAL_ONE);
  var exponent = 0;
  for (var i = 0u; i < params.rows; i++) {
    let pivot = select(load_a(i, i), neg(load_a(i, i)), load_pivots(i, 0u) != i);
    product = mul(product, scaled(pivot, -exponent_or_zero(pivot)));
    exponent += exponent_or_zero(pivot) + exponent_or_zero(product) - i32(load_powers(0u, i) + load_powers(1u, i));
    product = scaled(product, -exponent_or_zero(product));
  }
  // This also turns −0 into 0.
  product = select(product, Scalar(), is_zero(product));
  if (!LOGARITHM) {
    store_value(0u, 0u, scaled(product, exponent));
    return;
  }
  var fraction = real_abs(re(product));
  if (COMPLEX) { fraction = root_of(squared(product)); }
  store_value(0u, 0u, over_unless_zero(product, fraction));
  // From 3/4 up to 3/2, so that a logarithm near 0 is not the difference of two larger numbers.
  let halves = real_is_smaller(real_half(real_of(3u)), fraction);
  exponent += i32(halves);
  store_parts(0u, 0u, select(fraction, real_half(fraction), halves));
  store_parts(1u, 0u, select(real_of(u32(abs(exponent))), real_neg(real_of(u32(abs(exponent)))), exponent < 0));
}
