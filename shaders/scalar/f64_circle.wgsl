// The function of circle.wgsl, in f64. Its error need only be small beside 1, so it computes in the fractions of
// elementary/long.wgsl, which takes half the work of `sin` and `cos`.

fn on_circle(turns: vec3u) -> Pair {
  let quarter = nearest_quarter(turns.z);
  let rest = vec2u(turns.y, turns.z - (quarter << 30u));
  let size = select(rest, negate_wide(rest), rest.y >= SIGN);
  // The digits of a whole TURN are those of π/4.
  let x = shift_left(short_fraction_product(shift_left(size, 2u), TURN.digits.yz), 1u);
  let z = short_fraction_product(x, x);
  var even = vec2u();
  var odd = vec2u();
  for (var k = 0u; k < 8u; k++) { // unroll
    even = short_fraction_product(z, add_wide(SERIES[FACTORIALS + 14u - 2u * k], negate_wide(even)));
    odd = short_fraction_product(z, add_wide(SERIES[FACTORIALS + 15u - 2u * k], negate_wide(odd)));
  }
  let cosine = real_from_fraction(~even, 0u);
  let sine = real_from_fraction(add_wide(x, negate_wide(short_fraction_product(x, odd))), rest.y & SIGN);
  let near = select(pair(cosine, sine), pair(real_neg(sine), cosine), quarter % 2u == 1u);
  return select(near, neg(near), quarter >= 2u);
}

fn real_from_fraction(fraction: vec2u, sign: u32) -> Real { return real_from_long(long_from_fraction(vec3u(0u, fraction), 0, sign)); }
