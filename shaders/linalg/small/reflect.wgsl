// Applies params.steps reflectors, which are the columns of v, to a small matrix c. A thread has one column of c.

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  if (!present || member >= params.cols) { return; }
  var column: array<Scalar, SIDE>;
  for (var i = 0u; i < params.rows; i++) { column[i] = load_c(i, member); }
  for (var step = 0u; step < params.steps; step++) {
    let k = select(params.steps - 1u - step, step, params.adjoint == 1u);
    var product = sum_add(Sum(), column[k]);
    for (var i = k + 1u; i < params.rows; i++) { product = sum_add_product(product, conj(load_v(i, k)), column[i]); }
    let tau = load_tau(k, 0u);
    let share = mul(select(tau, conj(tau), params.adjoint == 1u), sum_value(product));
    column[k] = difference(column[k], share);
    for (var i = k + 1u; i < params.rows; i++) { column[i] = minus_product(column[i], load_v(i, k), share); }
  }
  for (var i = 0u; i < params.rows; i++) { store_c(i, member, column[i]); }
}
