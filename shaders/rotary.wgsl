// Rotary position embedding, a thread to each pair of elements. Going BACKWARD, it turns the other way and adds to out.

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  // Neighbouring threads touch neighbouring memory, which is DOWN the columns if out is column-major.
  let i = select(id / params.pairs, id % params.rows, DOWN);
  let number = select(id % params.pairs, id / params.rows, DOWN);
  if (i >= params.rows || number >= params.pairs) { return; }
  let p = number % params.half;
  let head = 2u * (number - p);
  let j = head + select(vec2u(p, p + params.half), vec2u(2u * p, 2u * p + 1u), params.interleaved != 0u);
  let frequency = load_frequencies(p, 0u);
  var pair = turned(vec2f(load_x(i, j.x), load_x(i, j.y)), load_positions(i, 0u), select(frequency, -frequency, BACKWARD));
  if (BACKWARD) { pair += vec2f(load_out(i, j.x), load_out(i, j.y)); }
  store_out(i, j.x, pair.x);
  store_out(i, j.y, pair.y);
}
