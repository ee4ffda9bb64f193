// The LU factors of a small matrix. Unless params.restores is set, U stays scaled.

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  fetch_row(0u, member, 0u, select(0u, params.cols, member < params.rows));
  let power = team_scale(size_of_row(), member, ROOMY).power;
  scale_row(0u, power);
  let info = eliminate(min(params.rows, params.cols), 0u, present);
  if (!present || member >= params.rows) { return; }
  scale_row(positions[0], select(0, -power, params.restores == 1u));
  store_row(0u, positions[0], 0u, params.cols);
  if (member == 0u) {
    store_info(0u, 0u, info);
    store_power(0u, 0u, u32(power));
  }
}
