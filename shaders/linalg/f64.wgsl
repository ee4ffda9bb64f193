// The functions of f32.wgsl, for double precision.

const DIGITS = 53;
const MAX_EXPONENT = 1023;
const IS_DOUBLE = true;

fn from_magnitude_key(key: vec2u) -> Real { return key; }
fn real_of(whole: u32) -> Real { return from_integer(whole); }
fn real_nan() -> Real { return REAL_NAN; }

fn exponent_of(a: Real) -> i32 { return parts(a).exponent - 1023; }

fn real_counts_as_zero(a: Real) -> bool { return real_is_zero(a); }

fn real_scaled(a: Real, power: i32) -> Real {
  if (real_is_zero(a) | (exponent_field(a) == 0x7ffu)) { return a; }
  let p = parts(a);
  return round_to_real(a.y & SIGN, p.exponent + power, shift_left(p.significand, 10u));
}

fn settled(a: Real, zero: u32) -> Real { return a; }
