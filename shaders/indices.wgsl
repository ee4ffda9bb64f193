// Checks indices that are data, and reports one that is out of range.

// In nn it stands for no index at all.
const NO_INDEX = 0xffffffffu;

// Gives the index back, so that it can be a formula.
fn checked_index(index: u32, count: u32) -> u32 {
  if (index >= count) { report(vec3u(index, 0u, 0u)); }
  return index;
}

fn checked_unless_none(index: u32, count: u32) -> u32 {
  if (index == NO_INDEX) { return index; }
  return checked_index(index, count);
}

// For a kernel with the parameters of `launch` in src/kernels/gpu/indexed.rs.
fn is_in_table(index: u32) -> bool {
  if (index == NO_INDEX && params.allows_none == 1u) { return false; }
  return checked_index(index, params.table_rows) < params.table_rows;
}
