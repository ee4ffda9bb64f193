// The LU factors of a small matrix, with a thread for each column. Unless params.restores is set, U stays scaled.

fn pivot_row(k: u32) -> u32 {
  var row = k;
  var best = vec2u();
  for (var i = k; i < params.rows; i++) {
    let key = pivot_key(cell(i, k));
    if (is_below(best, key)) {
      best = key;
      row = i;
    }
  }
  return row;
}

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let power = stage(ROOMY, false).power;
  let j = member;
  let steps = min(params.rows, params.cols);
  var info = 0u;
  var own_pivot = 0u;
  for (var k = 0u; k < steps; k++) {
    sync();
    let row = pivot_row(k);
    let pivot = cell(row, k);
    if ((info == 0u) & counts_as_zero(pivot)) { info = k + 1u; }
    if (j == k) { own_pivot = row; }
    // The divisions are shared out: for this one column, a thread takes a row.
    let is_below_pivot = member > k && member < params.rows;
    var column_value = pivot;
    if (is_below_pivot) { column_value = multiplier(cell(select(member, k, member == row), k), pivot); }
    sync();
    if (is_below_pivot || member == k) { put(member, k, column_value); }
    var top = Scalar();
    if (j != k && j < params.cols) {
      top = cell(row, j);
      put(row, j, cell(k, j));
      put(k, j, top);
    }
    sync();
    if (j > k && j < params.cols) {
      for (var i = k + 1u; i < params.rows; i++) { put(i, j, minus_product(cell(i, j), cell(i, k), top)); }
    }
  }
  if (!present || j >= params.cols) { return; }
  let back = select(0, -power, params.restores == 1u);
  for (var i = 0u; i < params.rows; i++) { store_out(i, j, scaled(cell(i, j), select(0, back, i <= j))); }
  if (j < steps) { store_pivots(j, 0u, own_pivot); }
  if (j == 0u) {
    store_info(0u, 0u, info);
    store_power(0u, 0u, u32(power));
  }
}
