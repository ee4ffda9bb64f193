// Cholesky's factor of a small matrix, with zeros above. Unless params.restores is set, it stays scaled.

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let power = stage(ROOMY, true).power;
  let info = eliminate(params.rows, params.cols);
  let j = own_column();
  if (!present || j >= params.cols) { return; }
  let root = root_of(re(cell(j, j)));
  let back = select(0, -power / 2, params.restores == 1u);
  for (var i = own_lane(); i < params.rows; i += LANES) {
    var value = Scalar();
    if (i >= j) { value = scaled(factor_element(i, j, root), back); }
    store_out(i, j, value);
  }
  if (member == 0u) {
    store_info(0u, 0u, info);
    store_power(0u, 0u, u32(power));
  }
}
