// The QR factors of a small matrix, in LAPACK's format, with a thread for each column. Each column is scaled by a
// power of two of its own, and R stays so.

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let j = member;
  let rows = select(0u, params.rows, j < params.cols);
  var size = Real();
  for (var i = 0u; i < rows; i++) { size = greater(size, size_of(load_a(i, j))); }
  let power = power_for(size, 0);
  for (var i = 0u; i < rows; i++) { put(i, j, scaled(load_a(i, j), power)); }

  let steps = min(params.rows, params.cols);
  var own: Reflector;
  for (var k = 0u; k < steps; k++) {
    sync();
    if (j >= k && j < params.cols) {
      // Those of the tail of column k with itself, and with this thread's.
      var products: array<Scalar, 2>;
      for (var at = 0u; at < rolled(2u); at++) { // unroll if UNROLLED
        var sum = Scalar();
        for (var i = k + 1u; i < rows; i++) { sum = plus_product(sum, conj(cell(i, k)), cell(i, select(k, j, at == 1u))); }
        products[at] = sum;
      }
      own = reflector_for(cell(k, k), re(products[0]));
      if (j > k) {
        let share = reflected_share(own, cell(k, j), products[1]);
        let of_tail = mul(own.scale, share);
        for (var i = k; i < rows; i++) {
          put(i, j, minus_product(cell(i, j), select(cell(i, k), from_real(REAL_ONE), i == k), select(of_tail, share, i == k)));
        }
      }
    }
  }
  if (!present || j >= params.cols) { return; }
  for (var i = 0u; i < rows; i++) {
    store_out(i, j, select(select(cell(i, j), mul(own.scale, cell(i, j)), i > j), own.beta, i == j));
  }
  if (j < steps) { store_tau(j, 0u, own.tau); }
  store_power(0u, j, u32(power));
}
