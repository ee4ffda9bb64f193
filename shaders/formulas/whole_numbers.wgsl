// Turns numbers in f64 into indices.

// A negative one counts from the end. Any that is no index of `count` elements is reported, by its bits.
fn index_of(number: Real, count: u32) -> u32 {
  let size = to_integer(real_abs(number));
  let index = select(size, count - size, (sign_bit(number) == 1u) & (size > 0u));
  if (all(from_integer(size) == real_abs(number)) & (size <= count) & (index < count)) { return index; }
  report(vec3u(number, 0u));
  return 0u;
}
