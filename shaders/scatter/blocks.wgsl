// Adds the next level to the `sums` of runs.wgsl, one pack of one block to a thread.

fn run(group: u32, thread: u32) {
  let level = params.levels + 1u;
  let size = block_size(level);
  let packs = params.cols / PACK;
  let id = group * THREADS + thread;
  let j = id % packs * PACK;
  if (id / packs >= params.rows / size) { return; }
  let first = id / packs * size;
  if (repeats(first + size - 1u, entry(first).x)) {
    store_pack_sums(block_row(level, first), j, 1u, add_blocks(Pack(), params.levels, first, block_size(1u), j));
  }
}
