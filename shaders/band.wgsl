// A kernel's region: of params.rows × params.cols, the diagonals j - i from params.lowest to params.highest.
// BANDED is false if the kernel is compiled only for regions that have every diagonal.

fn in_band(i: u32, j: u32) -> bool {
  let diagonal = i32(j - i);
  return !BANDED | ((diagonal >= i32(params.lowest)) & (diagonal <= i32(params.highest)));
}

fn in_region(i: u32, j: u32) -> bool {
  return (i < params.rows) & (j < params.cols) & in_band(i, j);
}

// Whether row i holds both `first` and `last`, and so everything between.
fn spans_region(i: u32, first: u32, last: u32) -> bool {
  return in_region(i, last) & in_band(i, first);
}

// The columns [x, y) that rows `first` to `last` have in the region.
fn columns_of(first: u32, last: u32) -> vec2u {
  if (!BANDED) { return vec2u(0u, params.cols); }
  let range = vec2i(i32(first + params.lowest), i32(last + params.highest) + 1);
  return vec2u(clamp(range, vec2i(0), vec2i(i32(params.cols))));
}

// The rows [x, y) that columns `first` to `last` have in the region.
fn rows_of(first: u32, last: u32) -> vec2u {
  if (!BANDED) { return vec2u(0u, params.rows); }
  let range = vec2i(i32(first - params.highest), i32(last - params.lowest) + 1);
  return vec2u(clamp(range, vec2i(0), vec2i(i32(params.rows))));
}
