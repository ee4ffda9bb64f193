// Items for sort/merging.wgsl: a key, and then a tag that holds the position.

fn index_key(index: u32, position: u32) -> vec2u { return vec2u(index, position); }

// NaN and then the largest first. -0 must tie with 0, so the first word cannot tell them apart. The sign is kept in the
// lowest bit of the second word instead, where it does not affect the order.
fn descending_key(x: f32, position: u32) -> vec2u {
  return vec2u(~order_key(x).y, (position << 1u) | (bitcast<u32>(x) >> 31u));
}

// The bits of the value, and its position.
fn descending_entry(key: vec2u) -> array<u32, 2> {
  return array(bitcast<u32>(from_order_key(vec2u(0u, ~key.x), key.y & 1u)), key.y >> 1u);
}

// Smallest first, from elements of one word and of two. The tag is made as above.

fn short_item(x: Scalar, position: u32) -> vec2u { return vec2u(order_key(x).y, (position << 1u) | sign_bit(x)); }
fn short_item_value(item: vec2u) -> Scalar { return from_order_key(vec2u(0u, item.x), item.y & 1u); }
fn short_item_position(item: vec2u) -> u32 { return item.y >> 1u; }

fn long_item(x: Scalar, position: u32) -> vec4u { return vec4u(order_key(x).yx, (position << 1u) | sign_bit(x), 0u); }
fn long_item_value(item: vec4u) -> Scalar { return from_order_key(item.yx, item.z & 1u); }
fn long_item_position(item: vec4u) -> u32 { return item.z >> 1u; }
