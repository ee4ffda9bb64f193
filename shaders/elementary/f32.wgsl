// The elementary functions in single precision, for expressions/functions.wgsl. WGSL's own are allowed
// large errors, and have them. These reduce the argument exactly, and then sum a Taylor series.

const LOG2_E = 1.4426950408889634;
// ln 2 in two parts. The first is so short that its multiples are exact.
const LN2_HIGH = 0.693359375;
const LN2_LOW = 0.6931471805599453 - LN2_HIGH;

// 2^power · (1 + head + tail)
struct Exponential { power: i32, head: f32, tail: f32 }

// (e^r - 1 - r) / r², for |r| up to ½ ln 2.
fn exponential_series(r: f32) -> f32 {
  return 1.0 / 2.0 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0 + r * (1.0 / 5040.0)))));
}

// Of high + low.
fn exponential_parts(high: f32, low: f32) -> Exponential {
  let n = round((high + low) * LOG2_E);
  let head = opaque(high - n * LN2_HIGH);
  let rest = opaque(low - n * LN2_LOW);
  let r = head + rest;
  return Exponential(i32(n), head, opaque(rest + r * r * exponential_series(r)));
}

// It is common enough to have a shorter way of its own.
fn op_exp(x: f32) -> f32 {
  let n = round(x * LOG2_E);
  let r = fma(n, -LN2_LOW, opaque(x - n * LN2_HIGH));
  let near = 1.0 + r * (1.0 + r * exponential_series(r));
  // Adding 1.5 · 2^23 leaves n in the last bits, from where it goes into the exponent.
  var result = bitcast<f32>(bitcast<u32>(near) + (bitcast<u32>(n + 0x1.8p23f) << 23u));
  if (!real_is_smaller(x, 86.0)) {
    let limit = select(select(infinity(), 0.0, is_negative(x)), x, real_is_nan(x));
    result = select(limit, times_power_of_two(near, i32(n)), real_is_smaller(x, 110.0));
  }
  return result;
}

fn expm1_of(x: f32) -> f32 {
  if (x > 20.0) { return op_exp(x); }
  let e = exponential_parts(max(x, -20.0), 0.0);
  return power_of_two(e.power) * (opaque(opaque(1.0 - power_of_two(-e.power)) + e.head) + e.tail);
}

fn tanh_of(x: f32) -> f32 {
  let excess = expm1_of(2.0 * min(x, 10.0));
  return real_div(excess, excess + 2.0);
}

fn sigmoid_of(x: f32) -> f32 {
  let small = op_exp(-abs(x));
  return select(real_div(select(1.0, small, x < 0.0), 1.0 + small), small, x < -20.0);
}

fn erf_of(x: f32) -> f32 {
  if (real_is_tiny(x) && !real_is_zero(x)) { return times_power_of_two(scaled(x).significand * 1.1283791671, scaled(x).power); }
  if (x < 1.0) { return x + opaque(x * near_erf(x * x)); }
  let near = min(x, 4.0);
  return 1.0 - op_exp(-near * near) * far_erf(1.0 / near);
}

fn erfc_of(x: f32) -> f32 {
  // From here on, it is below the smallest number.
  let size = select(10.1, real_abs(x), real_is_smaller(x, 10.1));
  // The square's error would be the result's, so it is kept in two parts.
  let high = top_bits(size);
  let low = opaque(opaque(high - size) * opaque(high + size));
  // So would the divisor's. The exponent makes up for that, as e^-slip is 1 / (1 + slip) for so small a number.
  let divisor = opaque(2.0 + size);
  let slip = opaque(size - opaque(divisor - 2.0)) / divisor;
  let e = exponential_parts(opaque(-high * high), opaque(low - slip));
  let fit = opaque(scaled_erfc(real_div(2.0 - size, divisor)));
  let far = times_power_of_two(real_div(fit + opaque(fit * opaque(e.head + e.tail)), divisor), e.power + 1);
  let near = opaque(1.0 - x) - opaque(x * near_erf(x * x));
  return select(select(far, 2.0 - far, is_negative(x)), near, real_is_smaller(x, 0.5));
}

// power · ln 2 + head + tail, where the head has 12 bits.
struct Logarithm { power: f32, head: f32, tail: f32 }

// Of 2^power · (1 + u), for a small u: log(1 + u) = 2 atanh(s), where s = u / (2 + u).
fn logarithm_near_one(power: i32, u: f32) -> Logarithm {
  let inverse = 1.0 / (2.0 + u);
  let high = top_bits(u * inverse);
  let left_over = opaque(opaque(u - 2.0 * high) - high * top_bits(u)) - high * opaque(u - top_bits(u));
  let low = opaque(left_over) * inverse;
  let s = opaque(high + low);
  let z = s * s;
  let series = 1.0 / 3.0 + z * (1.0 / 5.0 + z * (1.0 / 7.0 + z * (1.0 / 9.0 + z * (1.0 / 11.0))));
  return Logarithm(f32(power), 2.0 * high, opaque(2.0 * (low + s * z * series)));
}

fn logarithm_parts(x: f32) -> Logarithm {
  let p = scaled(x);
  let is_high = p.significand > 1.4142135;
  return logarithm_near_one(p.power + i32(is_high), opaque(p.significand * select(1.0, 0.5, is_high) - 1.0));
}

fn logarithm_value(l: Logarithm) -> f32 { return opaque(l.power * LN2_HIGH + l.head) + opaque(l.power * LN2_LOW + l.tail); }

fn log_of(x: f32) -> f32 { return logarithm_value(logarithm_parts(x)); }

fn log2_of(x: f32) -> f32 {
  let l = logarithm_parts(x);
  return l.power + opaque(opaque(l.head + l.tail) * LOG2_E);
}

// With a single rounding at the end, the logarithm of a power of ten is exact.
fn log10_of(x: f32) -> f32 {
  // These are short, so that their products below are exact.
  const LOG10_2_HIGH = 0.30078125;
  const LOG10_E_HIGH = 0.4342041015625;
  const LOG10_E = 0.4342944819032518;
  let l = logarithm_parts(x);
  let large = opaque(l.power * LOG10_2_HIGH);
  let small = opaque(l.head * LOG10_E_HIGH);
  let sum = opaque(large + small);
  let lost = opaque(small - opaque(sum - large));
  return sum + opaque(lost + l.power * (0.3010299956639812 - LOG10_2_HIGH) + l.head * (LOG10_E - LOG10_E_HIGH) + l.tail * LOG10_E);
}

// The cube of a guess of 8 bits is exact, and so is its gap to x. A series in that gap gives the rest.
fn cbrt_of(x: f32) -> f32 {
  let p = scaled(x);
  // The offset makes the division round down.
  let third = (p.power + 300) / 3 - 100;
  let a = p.significand * power_of_two(p.power - 3 * third);
  let guess = bitcast<f32>((bitcast<u32>(exp2(log2(a) / 3.0)) + 0x8000u) & 0xffff0000u);
  let cube = opaque(guess * guess * guess);
  let gap = opaque(a - cube) / cube;
  let rest = opaque(guess * gap * (1.0 / 3.0 - gap * (1.0 / 9.0 - gap * (5.0 / 81.0 - gap * (10.0 / 243.0)))));
  return times_power_of_two(guess + rest, third);
}

fn log1p_of(x: f32) -> f32 {
  if (abs(x) < 0.25) { return logarithm_value(logarithm_near_one(0, x)); }
  let sum = opaque(1.0 + x);
  var l = logarithm_parts(sum);
  // What rounding the sum lost.
  l.tail += opaque(x - opaque(sum - 1.0)) / min(sum, 0x1p100f);
  return logarithm_value(l);
}

// exp(y · log x). The product's absolute error is the result's relative one, so it is kept in two parts.
fn pow_of(x: f32, y: f32) -> f32 {
  let l = logarithm_parts(x);
  let high = top_bits(logarithm_value(l));
  let low = opaque(opaque(opaque(l.power * LN2_HIGH - high) + l.head) + opaque(l.power * LN2_LOW + l.tail));
  let factor = clamp(y, -0x1p40f, 0x1p40f);
  let product = opaque(top_bits(factor) * high);
  let rest = opaque(opaque(factor - top_bits(factor)) * high) + opaque(factor * low);
  let e = exponential_parts(clamp(product, -110.0, 110.0), select(0.0, rest, abs(product) < 110.0));
  // With a single rounding at the end, 10² is exactly 100.
  let sum = opaque(1.0 + e.head);
  return times_power_of_two(sum + opaque(opaque(e.head - opaque(sum - 1.0)) + e.tail), e.power);
}

// `small`, in the unit that makes the significand of `large`.
fn beside(small: f32, large: Scaled) -> f32 {
  let p = scaled(small);
  return select(times_power_of_two(p.significand, p.power - large.power), 0.0, real_is_zero(small));
}

fn hypot_of(small: f32, large: f32) -> f32 {
  let p = scaled(large);
  let other = beside(small, p);
  return times_power_of_two(real_sqrt(p.significand * p.significand + other * other), p.power);
}

// quarters · π/2 + rest
struct Angle { quarters: u32, rest: f32 }

fn reduced(x: f32) -> Angle {
  if (x < 0.785) { return Angle(0u, x); }
  let turns = turns_in(x);
  let quarters = nearest_quarter(turns.z);
  let top = turns.z - (quarters << 30u);
  let size = vec3u(turns.xy, top) ^ vec3u(sign_mask(top));
  // The first 32 bits of what is left, times those of 2π.
  let words = select(size.yz, size.xy, size.z == 0u);
  let n = zeros_above(words.y);
  let leading = (words.y << (n & 31u)) | ((words.x >> 1u) >> (~n & 31u));
  let rest = f32(wide_product(leading, 0xc90fdaa2u).y) * power_of_two(select(-29, -61, size.z == 0u) - i32(n));
  return Angle(quarters, with_sign(rest, top >= 0x80000000u));
}

// Of the angle, with `extra` quarter turns more.
fn sine(angle: Angle, extra: u32) -> f32 {
  let r = angle.rest;
  let z = r * r;
  let odd = -1.0 / 6.0 + z * (1.0 / 120.0 + z * (-1.0 / 5040.0 + z * (1.0 / 362880.0)));
  let even = -1.0 / 2.0 + z * (1.0 / 24.0 + z * (-1.0 / 720.0 + z * (1.0 / 40320.0 - z * (1.0 / 3628800.0))));
  let quarters = angle.quarters + extra;
  let near = select(r + opaque(r * z * odd), 1.0 + opaque(z * even), (quarters & 1u) == 1u);
  return select(near, -near, (quarters & 2u) == 2u);
}

fn sin_of(x: f32, extra_quarters: u32) -> f32 { return sine(reduced(x), extra_quarters); }

fn tan_of(x: f32) -> f32 {
  let angle = reduced(x);
  return real_div(sine(angle, 0u), sine(angle, 1u));
}

// eighths · π/4 + direction · atan(small / large)
fn angle_from(eighths: i32, direction: i32, small: f32, large: f32) -> f32 {
  let p = scaled(large);
  let q = scaled(small);
  if (eighths == 0 && q.power < p.power - 30 && !real_is_zero(small)) {
    return times_power_of_two(real_div(q.significand, p.significand), q.power - p.power);
  }
  let a = beside(small, p);
  // Past π/8 the series is slow, so the angle is measured from π/4.
  let is_far = a > 0.41421356 * p.significand;
  let t = real_div(select(a, a - p.significand, is_far), select(p.significand, a + p.significand, is_far));
  let z = opaque(t * t);
  var series = 0.0;
  for (var odd = 19; odd > 1; odd -= 2) { series = 1.0 / f32(odd) - z * series; }
  let n = f32(eighths + select(0, direction, is_far));
  // π/4 is in two parts, as ln 2 is.
  let rest = opaque(n * (0.7853981633974483 - 0.78515625) - f32(direction) * t * z * series);
  return opaque(n * 0.78515625 + f32(direction) * t) + rest;
}
