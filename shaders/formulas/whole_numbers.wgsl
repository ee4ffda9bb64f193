// Turns floats into indices.

// Any that is no index of `count` elements is reported, by the bits of its size, and its sign. If `wraps`, a negative one counts from the end.
fn index_of(number: Real, count: u32, wraps: u32) -> u32 {
  let size = to_integer(real_abs(number));
  let is_from_end = (sign_bit(number) == 1u) & (size > 0u);
  let index = select(size, count - size, is_from_end);
  let is_whole = real_is_identical(from_integer(size), real_abs(number));
  if (is_whole & (size <= count) & (index < count) & (!is_from_end | (wraps == 1u))) { return index; }
  report(vec3u(magnitude_key(number), sign_bit(number)));
  return 0u;
}
