// out[i] = table[indices[i]], a pack to a thread.

fn run(group: u32, thread: u32) {
  let packs = div_ceil(params.cols, PACK);
  let id = group * THREADS + thread;
  let i = id / packs;
  let j = id % packs * PACK;
  if (i >= params.rows) { return; }
  let row = load_indices(i, 0u);
  if (row < params.table_rows && j + PACK <= params.cols) {
    store_pack_out(i, j, 1u, load_pack_table(row, j, 1u));
    return;
  }
  for (var column = j; column < min(j + PACK, params.cols); column++) {
    var value = Scalar();
    if (row < params.table_rows) { value = load_table(row, column); }
    store_out(i, column, value);
  }
}
