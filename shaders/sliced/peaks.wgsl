// The largest exponent field in each *stretch* of a line along k, for finish.wgsl. A row of `peaks` is one stretch of
// all the lines of the panel: those of a, then those of b.

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let line = id % params.lines;
  let first = params.first_k + id / params.lines * STRETCH;
  if (first >= params.end_k) { return; }
  var peak = 0u;
  for (var k = first; k < min(first + STRETCH, params.end_k); k++) {
    if (line < params.a_lines) {
      peak = max(peak, field_of_parts(load_a(params.top + line, k)));
    } else {
      peak = max(peak, field_of_parts(load_b(k, params.left + line - params.a_lines)));
    }
  }
  store_peaks(id / params.lines, line, peak);
}
