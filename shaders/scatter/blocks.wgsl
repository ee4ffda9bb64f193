// Adds the next level to the `sums` of runs.wgsl, one column of one block to a thread.

fn run(group: u32, thread: u32) {
  let level = params.levels + 1u;
  let size = block_size(level);
  let id = group * THREADS + thread;
  let column = id % params.cols;
  if (id / params.cols >= params.rows / size) { return; }
  let first = id / params.cols * size;
  if (repeats(first + size - 1u, entry(first).x)) {
    store_sums(block_row(level, first), column, add_run(Scalar(), first, first + size, column));
  }
}
