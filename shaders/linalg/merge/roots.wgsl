// Finds each root of 1 + Σ u² / (pole − x), which rises from −∞ to ∞ between two poles. The search is among the bit patterns
// of its offset, where halving ends in a fixed number of steps, however close to the pole the root is. Once the bracket is
// narrow, a few steps interpolate instead, which usually ends the search in less than half as many.

const HALVINGS = select(31u, 63u, IS_DOUBLE);
const INTERPOLATIONS = select(6u, 12u, IS_DOUBLE);
// The patterns in an octave.
const PATTERNS = select(0x1p23f, 0x1p52f, IS_DOUBLE);

fn pattern_of(size: Real) -> vec2u { return select(magnitude_key(size).yx, magnitude_key(size), IS_DOUBLE); }
fn size_with(pattern: vec2u) -> Real { return from_magnitude_key(select(pattern.yx, pattern, IS_DOUBLE)); }

// The root's pattern is from `low` up to, but without, `high`. `values` has the function's sizes at the two.
struct Bracket { low: vec2u, high: vec2u, values: vec2f }

// A little past where the chord meets zero, seen from the nearer end, so that the far end moves. No pole is nearer than the
// offset is long, so the chord's relative error is about the bracket's relative width.
fn interpolated(bracket: Bracket, width: f32, earlier: u32) -> vec2u {
  let share = min(bracket.values.x, bracket.values.y) / max(bracket.values.x + bracket.values.y, 0x1p-126f);
  // Where rounding errors hide the root, the steps must grow.
  let least = f32(1u << ((earlier * earlier / 16u) & 31u));
  let length = max(min(max(share * width * (1.0 + 0x1p-18f + 2.0 * width / PATTERNS), least), 0.5 * width), 1.0);
  let upper = floor(length * 0x1p-32f);
  let step = vec2u(u32(length - upper * 0x1p32f), u32(upper));
  return select(add_wide(bracket.high, negate_wide(step)), add_wide(bracket.low, step), bracket.values.x < bracket.values.y);
}

fn run(group: u32, thread: u32) {
  let item = item_of(group, thread);
  let j = item.index;
  let is_last = j + 1u == params.size;
  // The last root is within Σ u² of its pole, so it needs no limit.
  var reach = power_of_two(MAX_EXPONENT / 2);
  if (!is_last) { reach = real_shrunk(gap(j + 1u, j), 1u); }
  var bracket = Bracket(vec2u(), add_wide(pattern_of(reach), vec2u(1u, 0u)), vec2f());
  var interpolations = 0u;
  var is_leftwards = false;
  // The first step looks half way, to learn which pole is nearer.
  for (var step = 0u; step <= HALVINGS + INTERPOLATIONS; step++) {
    let span = add_wide(bracket.high, negate_wide(bracket.low));
    let width = f32(span.y) * 0x1p32f + f32(span.x);
    var trial = add_wide(bracket.low, vec2u((span.x >> 1u) | (span.y << 31u), span.y >> 1u));
    if (step == 0u) {
      trial = pattern_of(reach);
    } else if (width < PATTERNS / 8.0 && interpolations < INTERPOLATIONS) {
      let guess = interpolated(bracket, width, interpolations);
      trial = select(trial, guess, is_below(bracket.low, guess) & is_below(guess, bracket.high));
      interpolations++;
    }
    let is_open = (step == 0u) | (width > 1.0);
    if (!any_thread(thread, is_open & (item.lane == 0u))) { break; }
    let offset = select(size_with(trial), real_neg(size_with(trial)), is_leftwards);
    var sum = RealSum();
    for (var i = item.lane; i < params.size && is_open; i += params.lanes) {
      sum = real_sum_add(sum, real_quick_div(load_poles(2u, i), distance_to(i, j, offset)));
    }
    let value = real_add(REAL_ONE, team_total(thread, params.lanes, 1u, real_sum_value(sum), false));
    let is_before_root = sign_bit(value) == 1u;
    let size = min(abs(roughly(value)), 0x1p120f);
    if (step == 0u) {
      is_leftwards = is_before_root & !is_last;
      bracket.values.y = size;
    } else if (is_open & (is_before_root != is_leftwards)) {
      bracket = Bracket(trial, bracket.high, vec2f(size, bracket.values.y));
    } else if (is_open) {
      bracket = Bracket(bracket.low, trial, vec2f(bracket.values.x, size));
    }
  }
  if (!item.is_wanted || item.lane > 0u) { return; }
  let size = greater(size_with(bracket.low), power_of_two(4 - MAX_EXPONENT));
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
