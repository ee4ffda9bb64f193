// Points on the unit circle, in f32. WGSL promises sin and cos only to 2^-11, and only within ±π, so the angle is reduced in
// integers and a series does the rest.

// The cosine and the sine of a fraction of a turn, in units of 2^-96.
fn on_circle(turns: vec3u) -> vec2f {
  let quarter = nearest_quarter(turns.z);
  let x = f32(i32(turns.z - (quarter << 30u))) * (6.283185307179586 * 0x1p-32);
  let q = x * x;
  let cosine = 1.0 + q * (-0.5 + q * (1.0 / 24.0 + q * (-1.0 / 720.0 + q * (1.0 / 40320.0 - q * (1.0 / 3628800.0)))));
  let sine = x + x * q * (-1.0 / 6.0 + q * (1.0 / 120.0 + q * (-1.0 / 5040.0 + q * (1.0 / 362880.0))));
  let near = select(vec2f(cosine, sine), vec2f(-sine, cosine), quarter % 2u == 1u);
  return select(near, -near, quarter >= 2u);
}
