// For floats.wgsl: totals of two words. A unit is the exponent field of the largest term.

fn infinite_term(is_negative: bool) -> Real { return from_bits(INFINITY_BITS | (u32(is_negative) << 31u)); }
fn invalid_term() -> Real { return not_a_number(); }
fn finite_unit_of(a: Real) -> u32 { return max(magnitude_bits(a) >> 23u, 1u); }

// How far to the left the largest term's 24 bits stand, in a total that keeps room for the others and for the sign.
fn room_below(headroom: u32) -> i32 { return 39 - i32(headroom); }

fn negated(words: vec2u) -> vec2u { return vec2u(0u - words.x, 0u - words.y - min(words.x, 1u)); }

fn finite_in_units(a: Real, unit: u32, headroom: u32) -> vec3u {
  let field = finite_unit_of(a);
  let digits = magnitude_bits(a) - ((field - 1u) << 23u);
  let left = room_below(headroom) - i32(unit - field);
  let n = u32(left) & 31u;
  var size = select(vec2u(digits << n, (digits >> 1u) >> (~n & 31u)), vec2u(0u, digits << n), left >= 32);
  // Bits that fall off the end are rounded to nearest.
  if (left < 0) { size = vec2u(((digits >> min(u32(-1 - left), 31u)) + 1u) >> 1u, 0u); }
  return vec3u(select(size, negated(size), sign_bit(a) == 1u), 0u);
}

fn finite_total(words: vec3u, unit: u32, headroom: u32) -> Real {
  if ((words.x | words.y) == 0u) { return 0.0; }
  let size = select(words.xy, negated(words.xy), i32(words.y) < 0);
  // The last bit of a term with this field is worth 2^(field - 150).
  let magnitude = times_power_of_two(f32(size.y) * 0x1p32f + f32(size.x), i32(unit) - 150 - room_below(headroom));
  return select(magnitude, reversed(magnitude), i32(words.y) < 0);
}
