// The sum of the elements, and beside it that of the elements made smaller, which serves if the first has overflowed.
// merged.wgsl completes it.

alias Total = vec2f;

// No sum of an array's elements overflows after each is divided by 2 to this.
const HEADROOM = 32u;

// It is done on the bits, or a compiler might divide the sum instead. Tiny numbers stay as they are: beside a sum that
// overflows they do not count.
fn made_smaller(a: f32) -> f32 {
  let is_shifted = (magnitude_bits(a) >> 23u) - (HEADROOM + 1u) < 254u - HEADROOM;
  return select(a, bitcast<f32>(bitcast<u32>(a) - (HEADROOM << 23u)), is_shifted);
}

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return a + b; }
fn single(term: Term) -> Total { return Total(term.a, made_smaller(term.a)); }

fn mean_of(total: Total, count: f32) -> f32 {
  let has_overflowed = magnitude_bits(total.x) >= INFINITY_BITS;
  let mean = real_div(select(total.x, total.y, has_overflowed), count);
  return select(mean, mean * power_of_two(i32(HEADROOM)), has_overflowed);
}
