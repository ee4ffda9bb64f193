// Floats with 96 bits of digits and an exponent that cannot overflow. A function computes in these and
// rounds to binary64 once, at its end. Their operations are right to about 72 bits.

// ±digits · 2^(exponent - 96). The digits have their top bit set, unless all are zero. The sign is 0 or SIGN.
struct Long { digits: vec3u, exponent: i32, sign: u32 }

const LONG_ONE = Long(vec3u(0u, 0u, SIGN), 1, 0u);
const LONG_TWO = Long(vec3u(0u, 0u, SIGN), 2, 0u);
// The exponent of zero, below that of any other number.
const NO_EXPONENT = -100000;

// A *fraction* is two or three words that count in units of 2^-64 or 2^-96.

fn fraction_left(m: vec3u, n: u32) -> vec3u { // n < 32
  return (m << vec3u(n & 31u)) | ((vec3u(0u, m.xy) >> vec3u(1u)) >> vec3u(~n & 31u));
}

// a + b, or a - b if the top bit of `sign` is set.
fn fraction_sum(a: vec3u, b: vec3u, sign: u32) -> vec3u { return add_triple(a, b ^ vec3u(sign_mask(sign)), sign >> 31u); }

fn fraction_product(a: vec3u, b: vec3u) -> vec3u {
  // The products that reach only the lowest word need few of their bits.
  let rough = (a >> vec3u(17u)) * (b.zyx >> vec3u(17u));
  let low = rough.x + rough.y + rough.z;
  let middle = add_triple(vec3u(wide_product(a.z, b.y), 0u), vec3u(wide_product(a.y, b.z), 0u), 0u);
  return add_triple(middle, vec3u(low << 2u, add_wide(wide_product(a.z, b.z), vec2u(low >> 30u, 0u))), 0u);
}

// The high word of a product, too small by 2 at most.
fn high_product(a: u32, b: u32) -> u32 {
  return (a >> 16u) * (b >> 16u) + (((a >> 16u) * (b & 0xffffu)) >> 16u) + (((a & 0xffffu) * (b >> 16u)) >> 16u);
}

fn short_fraction_product(a: vec2u, b: vec2u) -> vec2u {
  return add_wide(add_wide(wide_product(a.y, b.y), vec2u(high_product(a.y, b.x), 0u)), vec2u(high_product(a.x, b.y), 0u));
}

// ±fraction · 2^exponent
fn long_from_fraction(fraction: vec3u, exponent: i32, sign: u32) -> Long {
  var m = fraction;
  var e = exponent;
  if (m.z == 0u) {
    if ((m.x | m.y) == 0u) { return Long(m, NO_EXPONENT, sign); }
    e -= select(32, 64, m.y == 0u);
    m = select(vec3u(0u, m.xy), vec3u(0u, 0u, m.x), m.y == 0u);
  }
  let n = zeros_above(m.z);
  return Long(fraction_left(m, n), e - i32(n), sign);
}

// |a| / 2^exponent, which must be under 1.
fn fraction_from_long(a: Long, exponent: i32) -> vec3u {
  let n = u32(exponent - a.exponent);
  var m = a.digits;
  if (n >= 32u) { m = select(vec3u(select(0u, m.z, n < 96u), 0u, 0u), vec3u(m.yz, 0u), n < 64u); }
  return (m >> vec3u(n & 31u)) | ((vec3u(m.yz, 0u) << vec3u(1u)) << vec3u(~n & 31u));
}

// Infinity becomes 2^1024.
fn long_from_real(a: Real) -> Long {
  let field = exponent_field(a);
  let digits = vec3u(0u, a.x, (a.y & 0xfffffu) | (min(field, 1u) << 20u));
  return long_from_fraction(digits, i32(max(field, 1u)) - 1011, a.y & SIGN);
}

fn long_from_integer(n: i32) -> Long { return long_from_fraction(vec3u(0u, 0u, u32(abs(n))), 32, u32(n) & SIGN); }

fn real_from_long(a: Long) -> Real {
  let m = a.digits;
  return round_to_real(a.sign, a.exponent + 1022, vec2u((m.y >> 1u) | (m.z << 31u) | min(m.x | (m.y & 1u), 1u), m.z >> 1u));
}

fn long_neg(a: Long) -> Long { return Long(a.digits, a.exponent, a.sign ^ SIGN); }

// a · 2^power
fn long_scaled(a: Long, power: i32) -> Long { return Long(a.digits, a.exponent + power, a.sign); }

fn long_add(a: Long, b: Long) -> Long {
  // Two bits are left free, for the carry and the sign.
  let exponent = max(a.exponent, b.exponent) + 2;
  let sum = fraction_sum(fraction_from_long(a, exponent), fraction_from_long(b, exponent), a.sign ^ b.sign);
  return long_from_fraction(fraction_sum(vec3u(), sum, sum.z), exponent, a.sign ^ (sum.z & SIGN));
}

fn long_mul(a: Long, b: Long) -> Long {
  return long_from_fraction(fraction_product(a.digits, b.digits), a.exponent + b.exponent, a.sign ^ b.sign);
}

// With a guess g that is a little under 1 / b, and e = 1 - b·g, the quotient is a·g · (1 + e) · (1 + e²).
// A quarter of g is used, so that all of these are fractions. b must not be zero.
fn long_div(a: Long, b: Long) -> Long {
  let guess = vec3u(0u, 0u, u32(0x1.ffffep61f / f32(b.digits.z)));
  let error = fraction_sum(vec3u(), fraction_left(fraction_product(b.digits, guess), 2u), SIGN);
  var quotient = fraction_product(a.digits, guess);
  quotient = add_triple(quotient, fraction_product(quotient, error), 0u);
  quotient = add_triple(quotient, fraction_product(quotient, fraction_product(error, error)), 0u);
  return long_from_fraction(quotient, a.exponent - b.exponent + 2, a.sign ^ b.sign);
}

// lead · (1 + z · P(z)), for |z| < 1. The coefficients of P are every `step`th of SERIES from `first`, and its
// value is between 0 and 1. As z makes P's errors smaller, two words are enough for it.
fn long_series(lead: Long, z: Long, first: u32, step: u32, terms: u32) -> Long {
  let size = fraction_from_long(z, 0);
  var sum = SERIES[first + (terms - 1u) * step];
  for (var k = terms - 1u; k > 0u; k--) {
    // The sum may be negative. Flipping the bits negates it nearly enough.
    let flip = vec2u(sign_mask(sum.y));
    let product = short_fraction_product(size.yz, sum ^ flip) ^ flip ^ vec2u(sign_mask(z.sign));
    sum = add_wide(SERIES[first + (k - 1u) * step], product);
  }
  let half = fraction_from_long(lead, lead.exponent + 1);
  let change = fraction_product(half, fraction_product(size, vec3u(0u, sum)));
  return long_from_fraction(fraction_sum(half, change, z.sign), lead.exponent + 1, lead.sign);
}
