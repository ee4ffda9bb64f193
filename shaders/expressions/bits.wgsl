// JavaScript's operators on bits, and the conversions of Int32Array, in double precision.

// The whole part modulo 2^32. NaN and infinity give 0.
fn low_bits(a: Real) -> u32 {
  let field = exponent_field(a);
  let digits = normal_parts(a).significand;
  // From this field on, every digit is in the whole part.
  const WHOLE = 1075u;
  let size = select(shift_right(digits, min(WHOLE - field, 63u)).x, digits.x << ((field - WHOLE) & 31u), field >= WHOLE);
  return select(select(size, 0u - size, is_negative(a)), 0u, field >= WHOLE + 32u);
}

fn from_signed(bits: u32) -> Real { return with_sign(from_integer(select(bits, 0u - bits, bits >= SIGN)), bits >= SIGN); }

// Rounds to nearest even. Whatever is out of range gives the nearer end of it, and NaN gives 0.
fn to_signed(a: Real) -> u32 {
  let size = to_integer(real_abs(a));
  return select(min(size, SIGN - 1u), 0u - min(size, SIGN), is_negative(a));
}

fn op_bits_and(a: Real, b: Real) -> Real { return from_signed(low_bits(a) & low_bits(b)); }
fn op_bits_or(a: Real, b: Real) -> Real { return from_signed(low_bits(a) | low_bits(b)); }
fn op_bits_xor(a: Real, b: Real) -> Real { return from_signed(low_bits(a) ^ low_bits(b)); }
fn op_bits_not(a: Real) -> Real { return from_signed(~low_bits(a)); }
fn op_shift_left(a: Real, b: Real) -> Real { return from_signed(low_bits(a) << (low_bits(b) & 31u)); }
fn op_shift_right(a: Real, b: Real) -> Real { return from_signed(u32(i32(low_bits(a)) >> (low_bits(b) & 31u))); }
fn op_shift_right_unsigned(a: Real, b: Real) -> Real { return from_integer(low_bits(a) >> (low_bits(b) & 31u)); }
