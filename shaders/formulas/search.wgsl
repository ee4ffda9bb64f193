// Searches a sorted row, which is the map's `table`. NaN comes last, as in a sort.

fn comes_before(at: u32, key: vec2u, is_right: u32) -> bool {
  let other = order_key(load_table(0u, at));
  return select(is_below(other, key), !is_below(key, other), is_right == 1u);
}

// Where the value would be if the elements were evenly spaced, as a histogram's usually are. It is from 1 to `last`.
fn guessed_place(value: Scalar, last: u32) -> u32 {
  let lowest = roughly(load_table(0u, 0u));
  let steps = (roughly(value) - lowest) * (f32(last) / (roughly(load_table(0u, last)) - lowest));
  return min(u32(max(steps, 0.0)), last - 1u) + 1u;
}

// How many of the `count` elements come before the value. If `is_right`, so do those that equal it.
fn place_among(value: Scalar, count: u32, is_right: u32) -> u32 {
  let key = order_key(value);
  // The answer is always from the first of these to the second.
  var range = vec2u(0u, count);
  if (count > 1u) {
    let guess = guessed_place(value, count - 1u);
    range = select(vec2u(0u, guess - 1u), vec2u(guess), comes_before(guess - 1u, key, is_right));
    if (comes_before(guess, key, is_right)) { range = vec2u(guess + 1u, count); }
  }
  while (range.x < range.y) {
    let middle = (range.x + range.y) / 2u;
    if (comes_before(middle, key, is_right)) { range.x = middle + 1u; } else { range.y = middle; }
  }
  return range.x;
}

// Reports two neighbours that are in the wrong order. The result means nothing.
fn checked_order(earlier: Scalar, later: Scalar, position: u32) -> u32 {
  if (is_below(order_key(later), order_key(earlier))) { report(vec3u(position, 0u, 0u)); }
  return 0u;
}
