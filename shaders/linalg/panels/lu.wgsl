// A panel of LU that fits the registers of one workgroup. Its rows stay where they are; exchange.wgsl moves them.

const team = 0u;
var<private> member = 0u;

fn run(group: u32, thread: u32) {
  member = thread;
  for (var r = 0u; r < EACH; r++) { // unroll
    fetch_row(r, thread + r * TEAM, 0u, select(0u, params.cols, thread + r * TEAM < params.rows));
  }
  let info = eliminate(params.cols, params.first, true);
  for (var r = 0u; r < EACH; r++) { // unroll
    if (thread + r * TEAM < params.rows) { store_row(r, thread + r * TEAM, 0u, params.cols); }
  }
  if (thread == 0u) { note_failure(params.first, info); }
}
