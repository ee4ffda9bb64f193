// Turns one pair of elements. WGSL promises sin and cos only to 2^-11, and only within ±π, so the
// angle is reduced in integers and a series does the rest.

fn wide_product(a: u32, b: u32) -> vec2u {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  let other = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other >> 16u));
}

// a · b modulo 2^96, low word first.
fn triple_product(a: u32, b: vec3u) -> vec3u {
  let low = wide_product(a, b.x);
  let middle = wide_product(a, b.y);
  let sum = low.y + middle.x;
  return vec3u(low.x, sum, middle.y + a * b.z + u32(sum < low.y));
}

// The fraction of 2^(field - 150) / 2π, in units of 2^-96. Whole turns do not matter, so however
// large the frequency, 96 bits from the right place are enough (Payne and Hanek's reduction).
fn turns_per_unit(field: u32) -> vec3u {
  // 2^-160 / 2π, from the binary point on.
  var bits = array(
    0u, 0u, 0u, 0u, 0u,
    0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u, 0x7f9458eau,
  );
  let skipped = field + 10u;
  let at = skipped / 32u;
  let words = vec4u(bits[at + 3u], bits[at + 2u], bits[at + 1u], bits[at]);
  return (words.yzw << vec3u(skipped & 31u)) | ((words.xyz >> vec3u(1u)) >> vec3u(~skipped & 31u));
}

// position · |frequency| in turns, modulo 1, in units of 2^-32.
fn turns(position: u32, frequency: f32) -> u32 {
  let rate = triple_product(significand(frequency), turns_per_unit(magnitude_bits(frequency) >> 23u));
  return triple_product(position, rate).z;
}

fn cos_and_sin(position: u32, frequency: f32) -> vec2f {
  let whole = turns(position, frequency);
  let quarter = (whole + (1u << 29u)) >> 30u;
  let x = f32(i32(whole - (quarter << 30u))) * (6.283185307179586 * 0x1p-32);
  let q = x * x;
  let cosine = 1.0 + q * (-0.5 + q * (1.0 / 24.0 + q * (-1.0 / 720.0 + q / 40320.0)));
  let sine = x * (1.0 + q * (-1.0 / 6.0 + q * (1.0 / 120.0 + q * (-1.0 / 5040.0 + q / 362880.0))));
  let near = select(vec2f(cosine, sine), vec2f(-sine, cosine), quarter % 2u == 1u);
  let both = select(near, -near, quarter >= 2u) * vec2f(1.0, select(1.0, -1.0, frequency < 0.0));
  return select(vec2f(not_a_number()), both, is_finite(frequency));
}

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let i = id / params.pairs;
  if (i >= params.rows) { return; }
  let p = id % params.pairs % params.half;
  let head = 2u * (id % params.pairs - p);
  let j = head + select(vec2u(p, p + params.half), vec2u(2u * p, 2u * p + 1u), params.interleaved != 0u);
  let turn = cos_and_sin(load_positions(i, 0u), load_frequencies(p, 0u));
  let a = load_x(i, j.x);
  let b = load_x(i, j.y);
  store_out(i, j.x, a * turn.x - b * turn.y);
  store_out(i, j.y, b * turn.x + a * turn.y);
}
