// Sums of binary64 terms, rounded once at the end: about three times cheaper than rounding each
// step. Each term is cut to 60 bits or more of the largest so far, so one that is far smaller than
// an earlier one is lost even if that one has since cancelled.
//
// xyz is a 96-bit two's complement integer, low word first, in units of 2^(w - SUM_BIAS). Terms are
// under 2^63, so 2^32 of them fit. From SUM_SPECIAL up, w says which infinities were met.

alias RealSum = vec4u;

const SUM_BIAS = 2235u;
const SUM_SPECIAL = 0x10000u;
const SUM_NAN = SUM_SPECIAL | 3u;

fn sum_with_special(sum: RealSum, special: u32) -> RealSum {
  return RealSum(sum.xyz, select(special, special | sum.w, sum.w >= SUM_SPECIAL));
}

fn infinity_mark(sign: u32) -> u32 { return SUM_SPECIAL | select(1u, 2u, sign >= SIGN); }

// The same sum in a unit that is no smaller.
fn sum_rescaled(sum: RealSum, scale: u32) -> RealSum {
  let n = min(scale - sum.w, 95u);
  let fill = u32(i32(sum.z) >> 31u);
  let w = select(sum.xyz, select(vec3u(sum.yz, fill), vec3u(sum.z, fill, fill), n >= 64u), n >= 32u);
  return RealSum((w >> vec3u(n & 31u)) | ((vec3u(w.yz, fill) << vec3u(1u)) << vec3u(~n & 31u)), scale);
}

fn add_triple(a: vec3u, b: vec3u, carry: u32) -> vec3u {
  let low = a.x + b.x + carry;
  let low_carry = ((a.x & b.x) | ((a.x | b.x) & ~low)) >> 31u;
  let middle = a.y + b.y + low_carry;
  let middle_carry = ((a.y & b.y) | ((a.y | b.y) & ~middle)) >> 31u;
  return vec3u(low, middle, a.z + b.z + middle_carry);
}

// Adds ±magnitude · 2^(scale - SUM_BIAS), the sign being the top bit of `sign`.
fn sum_add_term(before: RealSum, sign: u32, magnitude: vec2u, scale: u32) -> RealSum {
  var sum = before;
  if (scale > sum.w) { sum = sum_rescaled(sum, scale); }
  let term = shift_right(magnitude, min(sum.w - scale, 63u));
  let flip = u32(i32(sign) >> 31u);
  return RealSum(add_triple(sum.xyz, vec3u(term, 0u) ^ vec3u(flip), sign >> 31u), sum.w);
}

fn real_sum_add(sum: RealSum, a: Real) -> RealSum {
  let field = exponent_field(a);
  if (WHOLE_RANGE && field == 0x7ffu) { return sum_with_special(sum, select(infinity_mark(a.y), SUM_NAN, real_is_nan(a))); }
  return sum_add_term(sum, a.y, widened(a, field), select(max(field, 1u) + SUM_BIAS - 1084u, SUM_NAN, field == 0x7ffu));
}

fn real_sum_merge(a: RealSum, b: RealSum) -> RealSum {
  if (b.w >= SUM_SPECIAL) { return sum_with_special(a, b.w); }
  let scale = max(a.w, b.w);
  return RealSum(add_triple(sum_rescaled(a, scale).xyz, sum_rescaled(b, scale).xyz, 0u), scale);
}

// The top 63 bits of a product of significands, without the columns that barely reach them.
fn leading_product(a: vec2u, b: vec2u) -> vec2u {
  let p = limbs(a);
  let q = limbs(b);
  let c2 = p.x * q.z + p.y * q.y + p.z * q.x;
  let c3 = (c2 >> 14u) + p.x * q.w + p.y * q.z + p.z * q.y + p.w * q.x;
  let c4 = p.y * q.w + p.z * q.z + p.w * q.y;
  let c5 = p.z * q.w + p.w * q.z;
  // The low word needs no carries, since what overflows it is dropped.
  let carried = c5 + ((c4 + (c3 >> 14u)) >> 14u);
  return vec2u((c5 << 27u) + (c4 << 13u) + (c3 >> 1u), p.w * q.w * 512u + (carried >> 5u));
}

// A unit of that is 2^(a + b - 2 · 1075 + 43), for these exponent fields.
fn product_scale(a: i32, b: i32) -> u32 {
  let scale = a + b + i32(SUM_BIAS) - 2107;
  return u32(select(clamp(scale, 0, i32(SUM_NAN)), scale, WHOLE_RANGE));
}

fn real_sum_add_product(sum: RealSum, a: Real, b: Real) -> RealSum {
  var p = factor_parts(a);
  var q = factor_parts(b);
  if (WHOLE_RANGE && !both_normal(exponent_field(a), exponent_field(b))) {
    let zero = real_is_zero(a) | real_is_zero(b);
    if (max(p.exponent, q.exponent) == 0x7ff) {
      return sum_with_special(sum, select(infinity_mark(a.y ^ b.y), SUM_NAN, zero | real_is_nan(a) | real_is_nan(b)));
    }
    if (zero) { return sum; }
    p = parts(a);
    q = parts(b);
  }
  return sum_add_term(sum, a.y ^ b.y, leading_product(p.significand, q.significand), product_scale(p.exponent, q.exponent));
}

// The magnitude of a sum that is finite and not zero, as round_to_real takes it.
fn sum_magnitude(sum: RealSum) -> Parts {
  let flip = u32(i32(sum.z) >> 31u);
  var m = add_triple(vec3u(), sum.xyz ^ vec3u(flip), sum.z >> 31u);
  // Brings the leading one to bit 95.
  var n = select(select(64u, 32u, m.y != 0u), 0u, m.z != 0u);
  m = select(select(vec3u(0u, 0u, m.x), vec3u(0u, m.xy), n == 32u), m, n == 0u);
  n += zeros_above(m.z);
  m = (m << vec3u(n & 31u)) | ((vec3u(0u, m.xy) >> vec3u(1u)) >> vec3u(~n & 31u));
  return Parts(vec2u((m.y >> 1u) | (m.z << 31u) | min(m.x | (m.y & 1u), 1u), m.z >> 1u), i32(sum.w - SUM_BIAS + 1118u - n));
}

// The sum times 2^power, rounded.
fn sum_scaled_value(sum: RealSum, power: i32) -> Real {
  let m = sum_magnitude(sum);
  let finite = select(round_result(sum.z & SIGN, m.exponent + power, m.significand), Real(), (sum.x | sum.y | sum.z) == 0u);
  let special = select(Real(0u, REAL_INFINITY.y | ((sum.w >> 1u) << 31u)), REAL_NAN, sum.w == SUM_NAN);
  return select(finite, special, sum.w >= SUM_SPECIAL);
}

fn real_sum_value(sum: RealSum) -> Real { return sum_scaled_value(sum, 0); }

// a·x + b·y. Two products of normal numbers need only 64 bits, which halves the work.
fn real_combine(a: Real, x: Real, b: Real, y: Real) -> Real {
  let fields = vec4u(exponent_field(a), exponent_field(x), exponent_field(b), exponent_field(y));
  if (WHOLE_RANGE && !(both_normal(fields.x, fields.y) & both_normal(fields.z, fields.w))) {
    var sum = RealSum();
    for (var term = 0u; term < 2u; term++) {
      sum = real_sum_add_product(sum, select(a, b, term == 1u), select(x, y, term == 1u));
    }
    return real_sum_value(sum);
  }
  let p = leading_product(normal_parts(a).significand, normal_parts(x).significand);
  let q = leading_product(normal_parts(b).significand, normal_parts(y).significand);
  let exponents = vec2i(factor_parts(a).exponent + factor_parts(x).exponent, factor_parts(b).exponent + factor_parts(y).exponent);
  let swap = exponents.y > exponents.x;
  let signs = vec2u(a.y ^ x.y, b.y ^ y.y);
  let opposite = (signs.x ^ signs.y) >= SIGN;
  let high = max(exponents.x, exponents.y);
  let aligned = shift_right(select(q, p, swap), u32(min(high - min(exponents.x, exponents.y) + 1, 63)));
  let sum = add_wide(shift_right(select(p, q, swap), 1u), select(aligned, negate_wide(aligned), opposite));
  let magnitude = select(sum, negate_wide(sum), sum.y >= SIGN);
  let n = leading_zeros(magnitude) - 1u;
  let result = round_result((select(signs.x, signs.y, swap) ^ sum.y) & SIGN, high - i32(n) - 1021, shift_left(magnitude, n));
  return select(result, Real(), ((sum.x | sum.y) == 0u) & (high < EXPONENT_OF_NAN / 2));
}
