// Computes the u for which the roots that were found are exact (Löwner's formula, as Gu and Eisenstat use it). Only
// with that u do the eigenvectors come out orthogonal. Each root is paired with a pole that is further away, so that no
// factor but the last exceeds 1, and the product cannot underflow on the way.

fn run(group: u32, thread: u32) {
  let item = item_of(group, thread);
  let i = item.index;
  var product = REAL_ONE;
  for (var j = item.lane; j < params.size; j += params.lanes) {
    var factor = distance_to(i, j, load_offsets(0u, j));
    if (j + 1u < params.size) { factor = real_div(factor, gap(i, j + u32(j >= i))); }
    product = real_mul(product, real_abs(factor));
  }
  let weight = team_total(thread, params.lanes, 1u, product, true);
  if (item.is_wanted && item.lane == 0u) { store_weights(0u, i, with_sign_of(load_poles(1u, i), root_of(weight))); }
}
