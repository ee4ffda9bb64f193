// Completes moments.wgsl for the elements a - b. With b one of the elements, no digit of the spread is lost to a large
// mean. They are measured in a unit no smaller than any so far, so that no square overflows or underflows. That is a
// power of two, and the last word of a total has its exponent field.

struct Running {
  moments: vec3f,
  unit: u32,
  // The inverse of the unit, and b in that unit.
  scale: f32,
  origin: f32,
  // The bits of the least magnitude that needs a larger unit.
  limit: u32,
}

// The inverse of a larger one would not be a normal number.
const LARGEST_UNIT = 253u;

// Units are 2^32 apart, with one for all from 2^-15 to 2^17, so that they seldom change.
fn unit_for(magnitude: u32) -> u32 { return min((((magnitude >> 23u) + 16u) | 31u) - 16u, LARGEST_UNIT); }

// A mean and a sum of squares, in a unit that is 2^steps larger.
fn shrunk(moments: vec2f, steps: u32) -> vec2f {
  return moments * bitcast<vec2f>((vec2u(127u) - min(vec2u(steps, 2u * steps), vec2u(127u))) << vec2u(23u));
}

fn no_terms() -> Running { return Running(); }

fn fold(before: Running, term: Term) -> Running {
  var running = before;
  if (magnitude_bits(term.a) >= running.limit) {
    let unit = unit_for(max(magnitude_bits(term.a), magnitude_bits(term.b)));
    let moments = vec3f(running.moments.x, shrunk(running.moments.yz, unit - running.unit));
    let scale = power_of_two(127 - i32(unit));
    running = Running(moments, unit, scale, term.b * scale, select((unit + 1u) << 23u, 0xffffffffu, unit == LARGEST_UNIT));
  }
  running.moments = with_element(running.moments, fma(term.a, running.scale, -running.origin));
  return running;
}

fn settle(running: Running) -> Total { return total_of(running.moments, running.unit); }

fn in_unit(total: Total, unit: u32) -> Total {
  return Total(total.x, bitcast<vec2u>(shrunk(bitcast<vec2f>(total.yz), unit - total.w)), unit);
}

fn merge(a: Total, b: Total) -> Total { return merge_moments(in_unit(a, max(a.w, b.w)), in_unit(b, max(a.w, b.w))); }

// The variance, or if `is_root` the standard deviation.
fn spread_of(total: Total, freedom: f32, is_root: u32) -> f32 {
  let variance = real_div(bitcast<f32>(total.z), freedom);
  if (!is_normal(magnitude_bits(variance))) { return variance; }
  let power = i32(total.w) - 127;
  return select(times_power_of_two(variance, 2 * power), times_power_of_two(real_sqrt(variance), power), is_root == 1u);
}
