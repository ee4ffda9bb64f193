// Converts between binary64 and the other element types. Narrowing rounds to nearest, ties to even.

fn from_integer(whole: u32) -> Real {
  let n = zeros_above(whole);
  let bits = whole << (n & 31u);
  return select(Real(bits << 21u, ((1053u - n) << 20u) + (bits >> 11u)), Real(), whole == 0u);
}

// Whatever is out of range gives the nearer end of it, and NaN gives 0.
fn to_integer(x: Real) -> u32 {
  if ((x.y >= SIGN) | real_is_nan(x)) { return 0u; }
  // The integer, then a bit for rounding and a sticky one.
  let m = shift_right_sticky(normal_parts(x).significand, 1073u - min(exponent_field(x), 1055u));
  let rounded = shift_right(add_wide(m, vec2u(1u + ((m.x >> 2u) & 1u), 0u)), 2u);
  return select(rounded.x, 0xffffffffu, rounded.y != 0u);
}

fn from_single(x: f32) -> Real {
  let bits = bitcast<u32>(x);
  let magnitude = bits & ~SIGN;
  var wide = Real(bits << 29u, (magnitude >> 3u) + (896u << 20u));
  if (magnitude >= 0x7f800000u) { wide.y |= REAL_INFINITY.y; }
  if (magnitude < 0x800000u) { wide = from_integer(magnitude) - Real(0u, select(149u << 20u, 0u, magnitude == 0u)); }
  return Real(wide.x, wide.y | (bits & SIGN));
}

fn to_single(x: Real) -> f32 {
  let exponent = i32(exponent_field(x)) - 896;
  // The result's significand, then a bit for rounding and a sticky one.
  var m = shift_right_sticky(normal_parts(x).significand, 27u).x;
  if (exponent < 1) { m = shift_right_sticky(vec2u(m, 0u), u32(1 - exponent)).x; }
  let bits = min((u32(clamp(exponent, 1, 255) - 1) << 23u) + ((m + 1u + ((m >> 2u) & 1u)) >> 2u), 0x7f800000u);
  return bitcast<f32>((x.y & SIGN) | bits | (u32(real_is_nan(x)) << 22u));
}

// For a result that will be rounded again, to fewer bits. If it is inexact its last bit is set, so that
// it cannot be mistaken for a tie.
fn to_odd_single(x: Real) -> f32 {
  let nearest = to_single(x);
  let back = from_single(nearest);
  if (all(back == x) | real_is_nan(x)) { return nearest; }
  return bitcast<f32>((bitcast<u32>(nearest) - u32(real_is_smaller(x, back))) | 1u);
}
