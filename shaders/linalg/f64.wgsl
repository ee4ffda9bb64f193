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
