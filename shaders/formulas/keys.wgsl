// Keys for sort.wgsl. The second word holds the position, so that ties keep their order.

fn index_key(index: u32, position: u32) -> vec2u { return vec2u(index, position); }

// Largest first. -0 must tie with 0, so the first word cannot tell them apart. The sign is kept in the
// lowest bit of the second word instead, where it does not affect the order.
fn descending_key(x: f32, position: u32) -> vec2u {
  return vec2u(~rank_of(x), (position << 1u) | (bitcast<u32>(x) >> 31u));
}

// The bits of the value, and its position.
fn descending_entry(key: vec2u) -> array<u32, 2> {
  let magnitude = select(magnitude_bits(from_rank(~key.x)), 0x7fc00000u, ~key.x == 0u);
  return array(magnitude | (key.y << 31u), key.y >> 1u);
}
