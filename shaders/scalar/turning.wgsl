// Turns a pair of elements by position · frequency radians. WGSL promises sin and cos only to 2^-11, and only within ±π,
// so the angle is reduced in integers and a series does the rest.

// position · |frequency| in turns, modulo 1, in units of 2^-32.
fn turns(position: u32, frequency: f32) -> u32 { return triple_product(position, turns_in(frequency)).z; }

fn cos_and_sin(position: u32, frequency: f32) -> vec2f {
  let whole = turns(position, frequency);
  let quarter = nearest_quarter(whole);
  let x = f32(i32(whole - (quarter << 30u))) * (6.283185307179586 * 0x1p-32);
  let q = x * x;
  let cosine = 1.0 + q * (-0.5 + q * (1.0 / 24.0 + q * (-1.0 / 720.0 + q / 40320.0)));
  let sine = x * (1.0 + q * (-1.0 / 6.0 + q * (1.0 / 120.0 + q * (-1.0 / 5040.0 + q / 362880.0))));
  let near = select(vec2f(cosine, sine), vec2f(-sine, cosine), quarter % 2u == 1u);
  let both = select(near, -near, quarter >= 2u) * vec2f(1.0, select(1.0, -1.0, frequency < 0.0));
  return select(vec2f(not_a_number()), both, is_finite(frequency));
}

fn turned(pair: vec2f, position: u32, frequency: f32) -> vec2f {
  let turn = cos_and_sin(position, frequency);
  return vec2f(pair.x * turn.x - pair.y * turn.y, pair.y * turn.x + pair.x * turn.y);
}
