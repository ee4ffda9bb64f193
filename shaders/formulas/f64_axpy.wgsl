// α·x + y in f64, with the same two roundings as `axpy`. Arithmetic sets its speed, so the usual product is not packed into
// a number only to be unpacked again.

fn f64_axpy(alpha: Real, x: Real, y: Real) -> Real {
  let fields = vec3u(exponent_field(alpha), exponent_field(x), exponent_field(y));
  let exponent = fields.x + fields.y - 1022u;
  // Whether the product rounds up or not, it is then a normal number.
  if (!(both_normal(fields.x, fields.y) & (exponent - 2u < 0x7fdu) & (fields.z < 0x7ffu))) {
    return select(real_add(real_mul(alpha, x), y), y, real_is_zero(alpha));
  }
  var m = significand_product(normal_parts(alpha).significand, normal_parts(x).significand);
  let unit = 0x200u << ((m.y >> 30u) & 31u);
  m = add_wide(m, vec2u(unit / 2u - 1u + min(m.x & unit, 1u), 0u));
  // Halved, its leading one is at bit 60 or 61, so that the sum leaves a bit for its sign.
  let product = vec2u(((m.x & (0u - unit)) >> 1u) | (m.y << 31u), m.y >> 1u);

  let other = max(fields.z, 1u);
  let swap = other > exponent;
  let sign = alpha.y ^ x.y;
  let high = max(other, exponent);
  let aligned = shift_right_sticky(select(widened(y, fields.z), product, swap), high - min(other, exponent));
  let sum = add_wide(select(product, widened(y, fields.z), swap), select(aligned, negate_wide(aligned), (sign ^ y.y) >= SIGN));
  if ((sum.x | sum.y) == 0u) { return Real(); }
  let magnitude = select(sum, negate_wide(sum), sum.y >= SIGN);
  let n = leading_zeros(magnitude) - 1u;
  return round_to_real((select(sign, y.y, swap) ^ sum.y) & SIGN, i32(high) + 1 - i32(n), shift_left(magnitude, n));
}
