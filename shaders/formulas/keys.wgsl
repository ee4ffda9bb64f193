// Items for sort/tagged.wgsl: a key, and then a tag that holds the position.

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

// Smallest first, from elements of one word and of two.

fn short_item(x: Scalar, position: u32) -> vec2u { return vec2u(order_key(x).y, position); }
fn short_item_position(item: vec2u) -> u32 { return item.y; }

fn long_item(x: Scalar, position: u32) -> vec4u { return vec4u(order_key(x).yx, position, 0u); }
fn long_item_position(item: vec4u) -> u32 { return item.z; }

// Items for sort/bare.wgsl, from floats: their bits, high word first, flipped so that they ascend as integers. NaN is highest.

const KEY_SIGN = 0x80000000u;

fn flips(is_negative: bool) -> vec2u { return select(vec2u(KEY_SIGN, 0u), ~vec2u(), is_negative); }

fn short_key(x: f32) -> u32 { return select(bitcast<u32>(x) ^ flips(sign_bit(x) == 1u).x, ~0u, real_is_nan(x)); }
fn short_key_value(key: u32) -> f32 { return bitcast<f32>(select(key ^ flips(key < KEY_SIGN).x, 0x7fc00000u, key == ~0u)); }

fn long_key(x: Real) -> vec2u { return select(x.yx ^ flips(sign_bit(x) == 1u), ~vec2u(), real_is_nan(x)); }
fn long_key_value(key: vec2u) -> Real { return select((key ^ flips(key.x < KEY_SIGN)).yx, REAL_NAN, key.x == ~0u); }
