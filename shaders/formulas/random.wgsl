// Random numbers that depend only on the seed and the element's place, so every GPU draws the same bits.

fn mixed(x: vec2u, rotation: u32) -> vec2u {
  let sum = x.x + x.y;
  return vec2u(sum, ((x.y << (rotation & 31u)) | (x.y >> ((32u - rotation) & 31u))) ^ sum);
}

// Threefry-2x32 with 20 rounds (Salmon, Moraes, Dror and Shaw, 2011).
fn threefry(counter: vec2u, key: vec2u) -> vec2u {
  var keys = vec3u(key, key.x ^ key.y ^ 0x1bd11bdau);
  var x = counter + key;
  for (var group = 1u; group <= 5u; group++) {
    let by = select(vec4u(17u, 29u, 16u, 24u), vec4u(13u, 15u, 26u, 6u), group % 2u == 1u);
    keys = keys.yzx;
    x = mixed(mixed(mixed(mixed(x, by.x), by.y), by.z), by.w) + keys.xy + vec2u(0u, group);
  }
  return x;
}

fn draw_uniform(place: u32, seed: u32, high_seed: u32) -> Real {
  return fraction_of(threefry(vec2u(place, 0u), vec2u(seed, high_seed)));
}

// Box and Muller's method. `turn` is 2π.
fn draw_normal(place: u32, seed: u32, high_seed: u32, turn: Real) -> Real {
  let u = fraction_of(threefry(vec2u(place, 1u), vec2u(seed, high_seed)));
  let v = fraction_of(threefry(vec2u(place, 2u), vec2u(seed, high_seed)));
  let radius = op_sqrt(real_mul(op_log1p(reversed(u)), reversed(power_of_two(1))));
  return real_mul(radius, op_cos(real_mul(turn, v)));
}
