// The LU factors of a small square matrix, which is balanced first. Unless params.restores is set they stay so, and
// `powers` gets those of the rows and then of the columns. If params.judges is set, a pivot that is only noise fails.

// What `info` has beyond the order of the matrix; see `Failure` in src/numpy/linalg.
const LOST_MULTIPLIER = 3u;

var<workgroup> losses: array<atomic<u32>, THREADS / TEAM>;

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let is_row = member < params.rows;
  fetch_row(0u, member, 0u, select(0u, params.cols, is_row));
  let balance = team_balance(size_of_row());
  let is_mild = !balance.is_wild & (abs(balance.row_power) <= DIGITS);
  if (is_mild) { multiply_row(0u, balance.row_power); } else { _ = scale_elements(balance, false, 0u); }
  var info = eliminate(params.rows, 0u, present);
  let i = positions[0];
  if (params.judges == 1u) { info = checked_for_noise(i, true, info); }
  if (params.restores == 1u) {
    row_powers[team][i] = balance.row_power;
    workgroupBarrier();
    if (is_mild) {
      multiply_row(i, -balance.row_power);
    } else if (scale_elements(balance, true, i)) {
      atomicStore(&losses[team], 1u);
    }
    workgroupBarrier();
    info = with_failure(atomicLoad(&losses[team]), params.rows + LOST_MULTIPLIER, info);
  }
  if (!present || !is_row) { return; }
  store_row(0u, i, 0u, params.cols);
  store_powers(0u, member, u32(balance.row_power));
  store_powers(1u, member, u32(balance.column_power));
  if (member == 0u) { store_info(0u, 0u, info); }
}
