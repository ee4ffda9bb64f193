// Integers of two and three words, low word first.

fn is_below(a: vec2u, b: vec2u) -> bool { return select((a.y < b.y), (a.x < b.x), a.y == b.y); }

fn add_wide(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn negate_wide(v: vec2u) -> vec2u { return vec2u(0u - v.x, 0u - v.y - min(v.x, 1u)); }

// The place of the leading one of a word that is not 0. Chrome makes over twenty instructions of `firstLeadingBit`, so
// this reads the exponent of a float. With no two neighbouring bits set, that cannot round up to a power of two.
fn leading_place(word: u32) -> u32 { return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u; }
fn zeros_above(word: u32) -> u32 { return min(31u - leading_place(word), 32u); }

fn wide_product(a: u32, b: u32) -> vec2u {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u));
}

// a · b modulo 2^96.
fn triple_product(a: u32, b: vec3u) -> vec3u {
  let low = wide_product(a, b.x);
  let middle = wide_product(a, b.y);
  let sum = low.y + middle.x;
  return vec3u(low.x, sum, middle.y + a * b.z + u32(sum < low.y));
}

// Every bit set if the word's top bit is, else none.
fn sign_mask(word: u32) -> u32 { return u32(i32(word) >> 31u); }
