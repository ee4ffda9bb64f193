// What both precisions of cells.wgsl share. A cell with a term that is not finite only counts which infinities it has met.

const UNIT_OF_INFINITY = 0xffffffffu;

fn is_finite_term(a: Real) -> bool { return real_is_smaller(a, infinite_term(false)); }

// A cell whose unit stays 0 has had no terms.
fn unit_of(a: Real) -> u32 { return select(UNIT_OF_INFINITY, finite_unit_of(a), is_finite_term(a)); }

// `headroom` is how many bits the number of terms has.
fn in_units(a: Real, unit: u32, headroom: u32) -> vec3u {
  if (unit != UNIT_OF_INFINITY) { return finite_in_units(a, unit, headroom); }
  let signs = vec2(sign_bit(a) == 0u, sign_bit(a) == 1u) | vec2(real_is_nan(a));
  return vec3u(vec2u(signs & vec2(!is_finite_term(a))), 0u);
}

// The formula that adds a cell's total to the table.
fn with_total(unit: u32, headroom: u32, low: u32, middle: u32, high: u32, before: Real) -> Real {
  if (unit == 0u) { return before; }
  if (unit != UNIT_OF_INFINITY) { return real_add(before, finite_total(vec3u(low, middle, high), unit, headroom)); }
  return real_add(before, select(infinite_term(middle > 0u), invalid_term(), (low > 0u) & (middle > 0u)));
}
