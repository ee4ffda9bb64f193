// Finds, for each tile of a merge, how many of the items before it come from the first of its two runs.

fn run(group: u32, thread: u32) {
  let tiles = div_ceil(params.cols, TILE);
  let id = group * THREADS + thread;
  let i = id / tiles;
  if (i >= params.rows) { return; }
  let runs = runs_around(id % tiles * TILE);
  let skipped = id % tiles * TILE - runs.x;
  var low = max(skipped, runs.z - runs.y) - (runs.z - runs.y);
  var high = min(skipped, runs.y - runs.x);
  while (low < high) {
    let guess = (low + high) / 2u;
    let is_too_many = is_before(load_items(i, runs.y + skipped - 1u - guess), load_items(i, runs.x + guess));
    if (is_too_many) { high = guess; } else { low = guess + 1u; }
  }
  store_splits(i, id % tiles, low);
}
