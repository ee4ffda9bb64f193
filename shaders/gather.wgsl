// out[i, j] = table[indices[i, j], j], a pack to a thread. The elements of a pack share their index.
// An index out of range gives zeros.

fn run(group: u32, thread: u32) {
  let packs = div_ceil(params.cols, PACK);
  let id = group * THREADS + thread;
  // Neighbouring threads write neighbouring memory, which is DOWN the columns if out is column-major.
  let i = select(id / packs, id % params.rows, DOWN);
  let j = select(id % packs, id / params.rows, DOWN) * PACK;
  if (i >= params.rows || j >= params.cols) { return; }
  let row = load_indices(i, j);
  if (row < params.table_rows && j + PACK <= params.cols) {
    store_pack_out(i, j, 1u, load_pack_table(row, j, 1u));
    return;
  }
  is_in_table(row);
  for (var column = j; column < min(j + PACK, params.cols); column++) {
    var value = Scalar();
    if (row < params.table_rows) { value = load_table(row, column); }
    store_out(i, column, value);
  }
}
