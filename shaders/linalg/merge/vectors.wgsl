// Writes the eigenvectors of D + u·uᵀ, whose elements are u / (pole − root), as rows. Their elements go back to the
// order of the halves, and those for the second half go below all those for the first.

// Multiplied by the offset, which is the least distance, so that the squares stay in range.
fn element(at: u32, j: u32, offset: Real) -> Real {
  let i = load_places(at, 0u);
  return real_mul(load_weights(0u, i), real_div(offset, distance_to(i, j, offset)));
}

fn run(group: u32, thread: u32) {
  let item = item_of(group, thread);
  let offset = load_offsets(0u, item.index);
  let half = params.size / 2u;
  var squares = RealSum();
  var scale = REAL_ONE;
  for (var stage = 0u; stage < rolled(2u); stage++) {
    for (var at = item.lane; at < params.size && item.is_wanted; at += params.lanes) {
      let value = real_mul(scale, element(at, item.index, offset));
      squares = real_sum_add_product(squares, value, value);
      if (stage == 1u) { store_vectors(at / half * (params.end - params.first) + item.index - params.first, at % half, value); }
    }
    scale = real_div(REAL_ONE, root_of(team_total(thread, params.lanes, 1u, real_sum_value(squares), false)));
  }
}
