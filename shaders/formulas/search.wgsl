// Searches a sorted row, which is the map's `table`. NaN comes last, as in a sort.

// How many of the `count` elements come before the value. If `is_right`, so do those that equal it.
fn place_among(value: Scalar, count: u32, is_right: u32) -> u32 {
  let key = order_key(value);
  var first = 0u;
  var left = count;
  while (left > 0u) {
    let half = left / 2u;
    let other = order_key(load_table(0u, first + half));
    let is_before = select(is_below(other, key), !is_below(key, other), is_right == 1u);
    first += select(0u, half + 1u, is_before);
    left = select(half, left - half - 1u, is_before);
  }
  return first;
}

// Reports two neighbours that are in the wrong order. The result means nothing.
fn checked_order(earlier: Scalar, later: Scalar, position: u32) -> u32 {
  if (is_below(order_key(later), order_key(earlier))) { report(vec3u(position, 0u, 0u)); }
  return 0u;
}
