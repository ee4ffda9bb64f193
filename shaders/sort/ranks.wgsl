// One pass of a sort that may keep only the first few. The sorted runs within each span become one,
// of which the first params.longer keys are kept. A key's new place is the count of smaller keys in those runs.

fn is_before(a: vec2u, b: vec2u) -> bool { return a.x < b.x || (a.x == b.x && a.y < b.y); }

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let i = id / params.cols;
  if (i >= params.rows) { return; }
  let key = load_keys(i, id % params.cols);
  let span = id % params.cols / params.span;
  let end = min((span + 1u) * params.span, params.cols);
  var place = 0u;
  for (var begin = span * params.span; begin < end && place < params.longer; begin += params.run) {
    var low = begin;
    var high = min(begin + params.run, end);
    while (low < high) {
      let middle = (low + high) / 2u;
      if (is_before(load_keys(i, middle), key)) { low = middle + 1u; } else { high = middle; }
    }
    place += low - begin;
  }
  if (place < params.longer) { store_merged(i, span * params.longer + place, key); }
}
