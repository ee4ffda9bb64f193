// For merging.wgsl: an item is only a key, of one word or two. In those of floats, -0 comes just before 0, so that each
// can be told again afterwards. Here they must count as equal.

const KEY_OF_ZERO = vec2u(0x80000000u, 0u);

fn is_before(a: Scalar, b: Scalar) -> bool {
  let first = vec2u(a);
  let second = vec2u(b);
  let is_zero = (first == ~KEY_OF_ZERO) & (second == KEY_OF_ZERO);
  let are_zeros = OF_FLOATS & is_zero.x & (is_zero.y | !LONG_KEYS);
  return !are_zeros & ((first.x < second.x) | (LONG_KEYS & (first.x == second.x) & (first.y < second.y)));
}
