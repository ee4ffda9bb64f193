// x ← upper⁻¹ · lower⁻¹ · b for small, scaled triangles, with row exchanges before or after. A thread has one column.
// Bit 0 of params.has and params.unit is for the lower triangle, and bit 1 for the upper.

var<private> column: array<Scalar, SIDE>;

fn exchange(backwards: bool) {
  for (var step = 0u; step < params.rows; step++) {
    let k = select(step, params.rows - 1u - step, backwards);
    let row = load_pivots(k, 0u);
    let other = min(row, params.rows - 1u);
    let moved = select(scalar_nan(), column[other], row == other);
    column[other] = column[k];
    column[k] = moved;
  }
}

// Counted from the corner where substitution starts.
fn place(is_upper: bool, step: u32) -> u32 { return select(step, params.rows - 1u - step, is_upper); }

fn element(is_upper: bool, i: u32, j: u32) -> Scalar {
  if (is_upper) { return load_upper(i, j); }
  return load_lower(i, j);
}

fn substitute(is_upper: bool, is_unit: bool) {
  for (var step = 0u; step < params.rows; step++) {
    let i = place(is_upper, step);
    var sum = sum_add(Sum(), column[i]);
    for (var earlier = 0u; earlier < step; earlier++) {
      let j = place(is_upper, earlier);
      sum = sum_add_product(sum, neg(element(is_upper, i, j)), column[j]);
    }
    column[i] = sum_value(sum);
    if (!is_unit) { column[i] = div(column[i], element(is_upper, i, i)); }
  }
}

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  member = id % params.cols;
  batch_index = id / params.cols;
  if (batch_index >= params.count || is_skipped(batch_index)) { return; }
  var level = NO_LEVEL;
  for (var i = 0u; i < params.rows; i++) { level = max(level, level_of(load_b(i, member)) + i32(load_row_powers(i, 0u))); }
  let power = roomy_power(level);
  for (var i = 0u; i < params.rows; i++) { column[i] = scaled(load_b(i, member), power + i32(load_row_powers(i, 0u))); }
  if (params.exchanges == 1u) { exchange(false); }
  for (var bit = 1u; bit <= 2u; bit++) {
    if ((params.has & bit) != 0u) { substitute(bit == 2u, (params.unit & bit) != 0u); }
  }
  if (params.exchanges == 2u) { exchange(true); }
  // The solution is off by the scales of both the triangles and b. params.rescale is a `Rescale` of src/kernels/gpu/linalg.
  for (var i = 0u; i < params.rows; i++) {
    store_x(i, member, scaled(column[i], i32(load_power(i, 0u) * params.rescale) / 2 - power));
  }
}
