// Cholesky's factor of a small matrix, with zeros above. Unless params.restores is set, it stays scaled.

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  fetch_row(0u, member, 0u, select(0u, member + 1u, member < params.rows));
  let power = team_scale(size_of_row(), member, ROOMY).power & ~1;
  scale_row(0u, power);
  let info = eliminate(params.cols);
  if (!present || member >= params.rows) { return; }
  scale_row(0u, select(0, -power / 2, params.restores == 1u));
  store_row(0u, member, 0u, params.cols);
  if (member == 0u) {
    store_info(0u, 0u, info);
    store_power(0u, 0u, u32(power));
  }
}
