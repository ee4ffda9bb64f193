// Fills a table of roots of unity, a thread to each. Loading one is several times quicker than computing it.

// A row for each stage of a pass, laid out as `twiddle` in butterfly.wgsl reads it.
fn twiddle_power(stage: u32, column: u32) -> u32 {
  var done = 1u;
  for (var earlier = 0u; earlier < stage; earlier++) { done *= radix_in(params.radices, earlier); }
  return column / (done + 1u) * (column % (done + 1u)) * (params.period / (done * radix_in(params.radices, stage)));
}

// k² modulo the period. The square itself may not fit in a word.
fn chirp_power(k: u32) -> u32 {
  var sum = 0u;
  for (var bit = 0u; bit < 32u; bit++) {
    sum = (2u * sum + select(0u, k, ((k << (bit & 31u)) >> 31u) == 1u)) % params.period;
  }
  return sum;
}

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let at = vec2u(id / params.cols, id % params.cols);
  if (at.x >= params.rows) { return; }
  // Without radices it is a chirp, which goes both ways from the start, round the row. Its elements are ordinary numbers.
  let is_chirp = params.radices == 0u;
  let distance = min(at.y, params.cols - at.y);
  var power = 0u;
  if (is_chirp) { power = chirp_power(distance); } else { power = twiddle_power(at.x, at.y); }
  var element = root(power);
  if (is_chirp) { element = select(Scalar(), value_of(term_of_turn(element)), 2u * distance < params.period); }
  store_table(at.x, at.y, element);
}
