// Deals the columns of a row out to params.groups groups, in turn, so that neighbouring groups lie side by side in memory.
// A row is either f32 in `x`, or if KEYED, what `descending_key` made of some in `keys`.

// Past the end of the row, it is a key that comes after every other.
fn key_of(i: u32, group: u32, member: u32) -> vec2u {
  let j = group + member * params.groups;
  let at = min(j, params.cols - 1u);
  return select(select(descending_key(load_x(i, at), j), load_keys(i, at), KEYED), vec2u(0xffffffffu), j >= params.cols);
}

// Neighbouring threads read neighbouring memory, which is DOWN the columns if x is column-major.
fn place_of(id: u32, width: u32) -> vec2u {
  return select(vec2u(id / width, id % width), vec2u(id % params.rows, id / params.rows), DOWN);
}
