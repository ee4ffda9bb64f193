// One step towards a tridiagonal or a bidiagonal matrix: finds the reflector that clears row params.line of `a` after
// column params.start. One workgroup does it all. src/kernels/gpu/linalg/condense.rs explains the method.
//
// Step t keeps its vector v in row t % 3 of `vectors`, and y, for the update a − y·vᴴ, three rows further down. v is
// left as the row was, with only its head changed, which spares a pass. `weight` is the τ that goes with such a v.

var<workgroup> head: Scalar;

// y of the last step, from its product. A HERMITIAN matrix is reflected from both sides at once, which takes
// `correction` times v from it.
fn last_y(weight: Scalar, correction: Scalar, product: Scalar, v: Scalar) -> Scalar {
  if (HERMITIAN) { return minus_product(mul(weight, product), correction, v); }
  return mul(weight, product);
}

fn run(group: u32, thread: u32) {
  let t = params.step;
  let last = (t + 2u) % 3u;
  let own = select((t + 1u) % 3u, last, HERMITIAN);
  let line = params.line;
  let first = (line / PACK + thread) * PACK;
  let weight = load_vectors(6u, last);
  var correction = Scalar();
  if (HERMITIAN) {
    var sum = Sum();
    for (var j = first; j < params.cols; j += THREADS * PACK) {
      let v = load_pack_vectors(last, j, 1u);
      let product = load_pack_product(0u, j, 1u);
      for (var e = 0u; e < PACK; e++) { // unroll
        if (j + e >= line && j + e < params.cols) { sum = sum_add_product(sum, conj(v[e]), product[e]); }
      }
    }
    // The square of `weight` can overflow. With the total between its two uses, no compiler can bring them together.
    let total = team_total(thread, THREADS, 1u, mul(weight, sum_value(sum)), false);
    correction = mul(conj(weight), from_parts(real_shrunk(re(total), 1u), real_shrunk(im(total), 1u)));
  }
  let v_of_line = load_vectors(last, line);
  var y_of_line = load_vectors(3u + (t + 1u) % 3u, line);
  if (HERMITIAN) { y_of_line = last_y(weight, correction, load_product(0u, line), v_of_line); }

  var tail = RealSum();
  for (var j = first; j < params.cols; j += THREADS * PACK) {
    let own_v = load_pack_vectors(own, j, 1u);
    let product = load_pack_product(0u, j, 1u);
    var row = load_pack_a(line, j, 1u);
    var y: Pack;
    for (var e = 0u; e < PACK; e++) { // unroll
      y[e] = last_y(weight, correction, product[e], own_v[e]);
      let x = plus_products(conj(row[e]), neg(conj(y_of_line)), own_v[e], neg(conj(v_of_line)), y[e]);
      if (HERMITIAN && j + e == line) { store_diagonal(line, 0u, re(x)); }
      if (j + e == params.start) { head = x; }
      let is_in_tail = j + e > params.start && j + e < params.cols;
      row[e] = select(Scalar(), x, is_in_tail);
      tail = with_square(tail, row[e]);
    }
    store_pack_vectors(3u + last, j, 1u, y);
    store_pack_vectors(t % 3u, j, 1u, row);
    store_pack_a(line, j, 1u, row);
  }
  let squares = team_total(thread, THREADS, 1u, from_real(real_sum_value(tail)), false);
  if (thread != (params.start / PACK - line / PACK) % THREADS || params.start >= params.cols) { return; }
  let h = reflector_for(head, re(squares));
  store_vectors(t % 3u, params.start, difference(head, h.beta));
  store_vectors(6u, t % 3u, mul_real(squared(h.scale), h.tau));
  store_couplings(t, 0u, re(h.beta));
  store_reflectors(line, 0u, h.tau);
  store_reflectors(line, 1u, h.scale);
}
