// A step of Householder's QR, for steps.wgsl. A workgroup notes its rows' share of the products of the next column with
// the whole panel, from below the diagonal. Those give both that column's norm and what its reflector does to the
// others. The last row of each half of `notes` is a copy of the row on the diagonal, which the next step overwrites.

var<workgroup> reflected: array<Scalar, THREADS>;
var<workgroup> next: array<Scalar, THREADS>;

fn note_row(step: u32, group: u32) -> u32 { return step % 2u * (params.groups_each + 1u) + group; }

fn take_step(group: u32, thread: u32, step: u32, begin: u32, end: u32) {
  let done = step - 1u;
  let spacing = THREADS / lanes();
  let j = min(column, params.cols - 1u);
  fetch(begin);
  var h: Reflector;
  var share = Scalar();
  if (step > 0u) {
    let head = load_notes(note_row(done, params.groups_each), done);
    let above = load_notes(note_row(done, params.groups_each), j);
    var sum = Sum();
    for (var other = lane; other < params.groups_each; other += lanes()) { sum = sum_add(sum, load_notes(note_row(done, other), j)); }
    let product = team_total(thread, lanes(), spacing, sum_value(sum), false);
    h = reflector_for(head, re(shares[done]));
    share = reflected_share(h, above, product);
    if (group == 0u && thread == 0u) { store_tau(done, 0u, h.tau); }
  }

  var products = Sum();
  for (var top = begin; top < end; top += chunk()) {
    for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
      let i = top + place_of(e);
      if (column == done && i >= done && i < end) {
        let v = mul(h.scale, own[e]);
        reflected[place_of(e)] = select(v, from_real(REAL_ONE), i == done);
        store_a(i, j, select(v, h.beta, i == done));
      }
    }
    workgroupBarrier();
    for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
      let i = top + place_of(e);
      if (step > 0u && column == j && j >= step && i >= done && i < end) {
        own[e] = minus_product(own[e], reflected[place_of(e)], share);
        store_a(i, j, own[e]);
      }
      if (column == step) { next[place_of(e)] = own[e]; }
      if (column == j && i == step && i < end) { store_notes(note_row(step, params.groups_each), j, own[e]); }
    }
    workgroupBarrier();
    for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
      let i = top + place_of(e);
      if (column >= step && i > step && i < end) { products = sum_add_product(products, conj(next[place_of(e)]), own[e]); }
    }
    if (top + chunk() < end) { fetch(top + chunk()); }
  }
  let total = team_total(thread, lanes(), spacing, sum_value(products), false);
  if (lane == 0u && column == j) { store_notes(note_row(step, group), j, total); }
}
