// Merges pairs of sorted runs. Each workgroup makes one tile of the result, from the items that splits.wgsl found.

fn run(group: u32, thread: u32) {
  let tiles = div_ceil(params.cols, TILE);
  let i = group / tiles;
  let start = group % tiles * TILE;
  let runs = runs_around(start);
  let count = min(TILE, runs.z - start);
  let before = load_splits(i, group % tiles);
  var from_first = runs.y - runs.x - before;
  if (start + count < runs.z) { from_first = load_splits(i, group % tiles + 1u) - before; }
  // Where in the row the tile's item 0 would be, if it were in each of the runs.
  let origins = vec2u(runs.x + before, runs.y + (start - runs.x - before) - from_first);

  for (var k = 0u; k < EACH; k++) { // unroll
    let place = min(k * THREADS + thread, count - 1u);
    own[k] = load_items(i, select(origins.y, origins.x, place < from_first) + place);
  }
  for (var k = 0u; k < EACH; k++) { // unroll
    tile[k * THREADS + thread] = own[k];
  }
  workgroupBarrier();
  merge_runs(0u, from_first, count, min(thread * EACH, count));
  put_own_back(thread);
  for (var k = 0u; k < EACH; k++) { // unroll
    let place = k * THREADS + thread;
    if (place < count) { store_sorted(i, start + place, tile[place]); }
  }
}
