// Finds each root of 1 + Σ u² / (pole − x), which rises from −∞ to ∞ between two poles. The bits of its offset are
// decided one at a time, from the top. That takes a fixed number of steps, however close to the pole the root is.

fn run(group: u32, thread: u32) {
  let item = item_of(group, thread);
  let j = item.index;
  let is_last = j + 1u == params.size;
  // The last root is within Σ u² of its pole, so it needs no limit.
  var reach = power_of_two(MAX_EXPONENT / 2);
  if (!is_last) { reach = real_shrunk(gap(j + 1u, j), 1u); }
  var key = vec2u();
  var is_leftwards = false;
  // The first step looks half way, to learn which pole is nearer.
  for (var step = 0u; step < select(32u, 64u, IS_DOUBLE); step++) {
    let bit = 1u << ((63u - step) & 31u);
    let trial = select(key | select(vec2u(bit, 0u), vec2u(0u, bit), step < 32u), magnitude_key(reach), step == 0u);
    let is_in_reach = !is_below(magnitude_key(reach), trial);
    let offset = select(from_magnitude_key(trial), real_neg(from_magnitude_key(trial)), is_leftwards);
    var sum = RealSum();
    for (var i = item.lane; i < params.size && is_in_reach; i += params.lanes) {
      sum = real_sum_add(sum, real_quick_div(load_poles(2u, i), distance_to(i, j, offset)));
    }
    let is_before_root = sign_bit(real_add(REAL_ONE, team_total(thread, params.lanes, 1u, real_sum_value(sum), false))) == 1u;
    if (step == 0u) {
      is_leftwards = is_before_root & !is_last;
    } else if (is_in_reach & (is_before_root != is_leftwards)) {
      key = trial;
    }
  }
  if (!item.is_wanted || item.lane > 0u) { return; }
  let size = greater(from_magnitude_key(key), power_of_two(4 - MAX_EXPONENT));
  let offset = select(size, real_neg(size), is_leftwards);
  store_offsets(0u, j, offset);
  // The nudges are dropped again, so the root must be kept between its poles, or the next merge would find no order.
  let anchor = load_poles(0u, anchor_of(j, offset));
  var step = size;
  if (!is_last) {
    let most = real_shrunk(real_sub(load_poles(0u, j + 1u), load_poles(0u, j)), 1u);
    step = select(size, most, real_is_smaller(most, size));
  }
  store_values(j, 0u, real_add(anchor, with_sign_of(offset, step)));
}
