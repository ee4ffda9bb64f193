// Keeps running sums true to the signs of their terms: one that is not negative never lowers a sum, and 0 leaves it as it is.
//
// The sum at the end of a stretch is found apart from those within it, in another order, so it is rounded differently.
// Those within are therefore never let past it, unless a later term leads back.

// For the real part, and then the imaginary: the place after the last term that raises the sum, and after the last that
// lowers it.
alias Turns = vec4u;

// Whether a term raises the sum, and whether it lowers it. NaN counts as both.
fn directions_of(term: Real) -> vec2<bool> {
  return (vec2(sign_bit(term) == 0u, sign_bit(term) == 1u) | vec2(real_is_nan(term))) & vec2(!real_is_zero(term));
}

fn with_term(turns: Turns, term: Scalar, place: u32) -> Turns {
  return select(turns, Turns(place + 1u), vec4(directions_of(re(term)), directions_of(im(term))));
}

fn part_within(sum: Real, end: Real, next: u32, turns: vec2u) -> Real {
  let way_back = select(turns.x, turns.y, is_below(order_key(end), order_key(sum)));
  return select(end, sum, (way_back > next) | real_is_nan(end));
}

// `sum` is that of the terms before the place `next`.
fn kept_within(sum: Scalar, end: Scalar, next: u32, turns: Turns) -> Scalar {
  if (MULTIPLIES) { return sum; }
  return from_parts(part_within(re(sum), re(end), next, turns.xy), part_within(im(sum), im(end), next, turns.zw));
}
