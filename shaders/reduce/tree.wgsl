// What along.wgsl and across.wgsl share. Totals are merged in a fixed order, so a call always gives the same bits.

fn take_at(state: State, i: u32, j: u32, index: u32) -> State {
  return take(state, load_a(i, j), load_b(i, j), index);
}

var<workgroup> totals: array<array<Total, THREADS>, TOTALS>;

// Merges teams of `size` threads that are `spacing` apart, into the totals of the member of rank 0.
fn merge_teams(thread: u32, rank: u32, size: u32, spacing: u32) {
  for (var half = size / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if (rank < half) {
      for (var k = 0u; k < TOTALS; k++) { // unroll
        totals[k][thread] = merge(totals[k][thread], totals[k][thread + half * spacing]);
      }
    }
  }
}

// The formula that stores a total for a later pass.
fn keep_total(total: Total) -> Total { return total; }
