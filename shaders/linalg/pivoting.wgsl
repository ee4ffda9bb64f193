// LU with partial pivoting on rows.wgsl's rows. They stay with their threads, and `positions` says where each belongs.

var<private> positions: array<u32, EACH>;

// For each column: the two words of the greatest key, and the complement of the first position that has it.
var<workgroup> bids: array<array<array<atomic<u32>, 3>, SIDE>, THREADS / TEAM>;

// The position of the pivot. Among equals the first wins, as in LAPACK.
fn choose_pivot(k: u32) -> u32 {
  var key = vec2u();
  var position = 0xffffffffu;
  for (var r = 0u; r < EACH; r++) { // unroll
    let other = pivot_key(own[r][0]);
    let is_better = (positions[r] >= k) & select(is_below(key, other), positions[r] < position, all(key == other));
    key = select(key, other, is_better);
    position = select(position, positions[r], is_better);
  }
  atomicMax(&bids[team][k][0], key.y);
  workgroupBarrier();
  var leads = key.y == atomicLoad(&bids[team][k][0]);
  if (IS_DOUBLE) {
    if (leads) { atomicMax(&bids[team][k][1], key.x); }
    workgroupBarrier();
    leads &= key.x == atomicLoad(&bids[team][k][1]);
  }
  if (leads) { atomicMax(&bids[team][k][2], ~position); }
  workgroupBarrier();
  return ~atomicLoad(&bids[team][k][2]);
}

// Eliminates `steps` columns, and stores their pivots from place `first` on. Returns the first that is zero, from 1.
fn eliminate(steps: u32, first: u32, stores: bool) -> u32 {
  for (var r = 0u; r < EACH; r++) { // unroll
    positions[r] = member + r * TEAM;
  }
  var info = 0u;
  for (var k = 0u; k < SIDE; k++) {
    let chosen = select(k, choose_pivot(k), k < steps);
    for (var r = 0u; r < EACH; r++) { // unroll
      if (positions[r] == chosen) {
        for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
          pivot_lines[team][j] = select(Scalar(), own[r][j], (j + k < SIDE) & (k < steps));
        }
      }
      positions[r] = select(select(positions[r], chosen, positions[r] == k), k, positions[r] == chosen);
    }
    workgroupBarrier();
    let pivot = divisor_of(pivot_lines[team][0]);
    if ((info == 0u) & (k < steps) & counts_as_zero(pivot.value)) { info = k + 1u; }
    if (stores && member == 0u && k < steps) { store_pivots(first + k, 0u, first + chosen); }
    for (var r = 0u; r < EACH; r++) { // unroll
      let is_below_pivot = (positions[r] > k) & (k < steps);
      let factor = select(Scalar(), multiplier(own[r][0], pivot), is_below_pivot);
      take_step(r, k, factor, 0u, select(own[r][0], factor, is_below_pivot));
    }
  }
  return info;
}
