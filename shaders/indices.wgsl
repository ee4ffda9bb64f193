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
