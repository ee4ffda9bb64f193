// Turns a pair of elements by position · frequency radians.

fn turned(pair: vec2f, position: u32, frequency: f32) -> vec2f {
  let both = on_circle(triple_product(position, turns_in(frequency))) * vec2f(1.0, select(1.0, -1.0, frequency < 0.0));
  let turn = select(vec2f(not_a_number()), both, is_finite(frequency));
  return vec2f(pair.x * turn.x - pair.y * turn.y, pair.y * turn.x + pair.x * turn.y);
}
