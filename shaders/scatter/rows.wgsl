// table[indices[i]] = x[i], or +=. Of the threads for a repeated index, the first adds all its
// rows, or the last stores its own.

fn run(group: u32, thread: u32) {
  let packs = div_ceil(params.cols, PACK);
  let id = group * THREADS + thread;
  // Neighbouring threads touch neighbouring memory, which is DOWN the columns if the table is column-major.
  let place = select(id / packs, id % params.rows, DOWN);
  let j = select(id % packs, id / params.rows, DOWN) * PACK;
  if (place >= params.rows || j >= params.cols) { return; }
  let own = entry(place);
  if (!is_in_table(own.x)) { return; }
  if (repeats(select(place + 1u, place - 1u, ACCUMULATE), own.x)) { return; }
  if (ACCUMULATE) {
    store_pack_table(own.x, j, 1u, add_run(load_pack_table(own.x, j, 1u), place, end_of_run(place, own.x), j));
  } else if (j + PACK <= params.cols) {
    store_pack_table(own.x, j, 1u, load_pack_x(own.y, j, 1u));
  } else {
    for (var column = j; column < params.cols; column++) { store_table(own.x, column, load_x(own.y, column)); }
  }
}
