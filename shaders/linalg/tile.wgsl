// The matrix that a team works on, of HEIGHT × SIDE at most. It is STAGED in workgroup memory if it fits. Otherwise it
// is in the buffer `spill`, and the workgroup has only one team.

// The padding spreads a column over the banks of workgroup memory.
const STRIDE = SIDE + 1u;

var<workgroup> tiles: array<Scalar, select(1u, THREADS / TEAM * HEIGHT * STRIDE, STAGED)>;

fn cell(i: u32, j: u32) -> Scalar {
  if (STAGED) { return tiles[(team * HEIGHT + i) * STRIDE + j]; }
  return load_spill(i, j);
}

fn put(i: u32, j: u32, value: Scalar) {
  if (STAGED) { tiles[(team * HEIGHT + i) * STRIDE + j] = value; } else { store_spill(i, j, value); }
}

fn sync() {
  workgroupBarrier();
  if (!STAGED) { storageBarrier(); }
}

// A thread has every LANES-th element of one column, starting at the row that is its lane.
const LANES = TEAM / SIDE;
fn own_column() -> u32 { return member % SIDE; }
fn own_lane() -> u32 { return member / SIDE; }
