// Adds up the parts that shares.wgsl has left of each long row. A workgroup takes a strip of columns of one such row, with
// a lane for each column, and its teams share out the parts.

// The columns of `long_rows`.
const ROW = 0u;
const FIRST_PART = 1u;
const PARTS = 2u;

var<workgroup> totals: array<Scalar, THREADS>;

fn run(group: u32, thread: u32) {
  let lane_bits = params.lane_bits & 31u;
  let lane = thread & ((1u << lane_bits) - 1u);
  let team = thread >> lane_bits;
  let teams = THREADS >> lane_bits;
  let long_row = group / params.strips;
  let j = ((group % params.strips) << lane_bits) + lane;
  let first = load_long_rows(long_row, FIRST_PART);
  let count = select(0u, load_long_rows(long_row, PARTS), j < params.cols);

  var sum = Sum();
  for (var part = team; part < count; part += teams) {
    sum = sum_add(sum, load_parts(first + part, j));
  }
  totals[thread] = sum_value(sum);
  workgroupBarrier();
  if (team > 0u || count == 0u) { return; }
  for (var other = 1u; other < min(count, teams); other++) {
    sum = sum_add(sum, totals[(other << lane_bits) + lane]);
  }
  store_out(load_long_rows(long_row, ROW), j, sum_value(sum));
}
