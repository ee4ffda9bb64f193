// Goes once through what is left of `a`, below row params.line and from column params.start. It applies the two updates
// that are pending, and multiplies by the new reflector's vector. reflect.wgsl says what `vectors` holds.

fn run(group: u32, thread: u32) {
  let t = params.step;
  let last = (t + 2u) % 3u;
  let own = select((t + 1u) % 3u, last, HERMITIAN);
  let lanes = params.lanes;
  let i = params.line + 1u + (group * THREADS + thread) / lanes;
  var sum = Sum();
  if (i < params.cols) {
    let y_of_row = neg(load_vectors(3u + own, i));
    let v_of_row = neg(load_vectors(last, i));
    for (var j = (params.start / PACK + thread % lanes) * PACK; j < params.cols; j += lanes * PACK) {
      var row = load_pack_a(i, j, 1u);
      let own_v = load_pack_vectors(own, j, 1u);
      let y = load_pack_vectors(3u + last, j, 1u);
      let v = load_pack_vectors(t % 3u, j, 1u);
      for (var e = 0u; e < PACK; e++) { // unroll
        row[e] = plus_products(row[e], y_of_row, conj(own_v[e]), v_of_row, conj(y[e]));
        if (j + e >= params.start && j + e < params.cols) { sum = sum_add_product(sum, row[e], v[e]); }
      }
      store_pack_a(i, j, 1u, row);
    }
  }
  let total = team_total(thread, lanes, 1u, sum_value(sum), false);
  if (i < params.cols && thread % lanes == 0u) { store_product(0u, i, total); }
}
