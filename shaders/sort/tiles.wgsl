// Sorts runs of params.run items, which fit a workgroup. Each has a team of threads, its *lanes*.

fn sort_own() {
  for (var turn = 0u; turn < EACH; turn++) { // unroll
    for (var k = 0u; k < EACH; k++) { // unroll
      if (k % 2u == turn % 2u && k + 1u < EACH) {
        let a = own[k];
        let b = own[(k + 1u) % EACH];
        own[k] = select(a, b, is_before(b, a));
        own[(k + 1u) % EACH] = select(b, a, is_before(b, a));
      }
    }
  }
}

fn run(group: u32, thread: u32) {
  let lanes = params.run / EACH;
  let lane = thread % lanes;
  let team = (group * THREADS + thread) / lanes;
  let runs = div_ceil(params.cols, params.run);
  let i = team / runs;
  // A lane moves every `lanes`th item between memory and the tile, starting with this one.
  let j = team % runs * params.run + lane;
  let place = (thread - lane) * EACH + lane;

  for (var k = 0u; k < EACH; k++) { // unroll
    var item = ~Scalar();
    if (i < params.rows && j + k * lanes < params.cols) { item = load_items(i, j + k * lanes); }
    tile[place + k * lanes] = item;
  }
  workgroupBarrier();
  for (var k = 0u; k < EACH; k++) { // unroll
    own[k] = tile[thread * EACH + k];
  }
  sort_own();
  put_own_back(thread);
  for (var width = 1u; width < lanes; width *= 2u) {
    let rank = thread & (2u * width - 1u);
    let first = (thread - rank) * EACH;
    merge_runs(first, first + width * EACH, first + 2u * width * EACH, rank * EACH);
    put_own_back(thread);
  }
  for (var k = 0u; k < EACH; k++) { // unroll
    if (i < params.rows && j + k * lanes < params.cols) { store_items(i, j + k * lanes, tile[place + k * lanes]); }
  }
}
