// The largest exponent field in each *stretch* of a line along k, for finish.wgsl. A row of `peaks` is one stretch of
// all the lines of the panel: those of a, then those of b. Before the stretches comes a row for the whole lines, since
// finish.wgsl has no binding to spare for `exponents`.

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let line = id % params.lines;
  let row = id / params.lines;
  if (row > params.stretches) { return; }
  let is_of_a = line < params.a_lines;
  let index = select(params.left + line - params.a_lines, params.top + line, is_of_a);
  if (row == 0u) {
    store_peaks(0u, line, load_exponents(select(params.b_lines, 0u, is_of_a) + index, 0u));
    return;
  }
  let first = params.first_k + (row - 1u) * STRETCH;
  var peak = 0u;
  for (var k = first; k < min(first + STRETCH, params.end_k); k++) {
    if (is_of_a) {
      peak = max(peak, field_of_parts(load_a(index, k)));
    } else {
      peak = max(peak, field_of_parts(load_b(k, index)));
    }
  }
  store_peaks(row, line, peak);
}
