// table[indices[i]] = x[i], or +=. `order` has (index, i) sorted, or just the index if there is
// one. Of the threads for a repeated index, the first adds all its rows, or the last stores its own.

fn entry(place: u32) -> vec2u {
  let stored = vec2u(load_order(0u, place));
  return vec2u(stored.x, select(stored.y, 0u, params.rows == 1u));
}

// Whether there is such a place, with this index.
fn repeats(place: u32, index: u32) -> bool { return place < params.rows && entry(place).x == index; }

fn run(group: u32, thread: u32) {
  let packs = div_ceil(params.cols, PACK);
  let id = group * THREADS + thread;
  let place = id / packs;
  let j = id % packs * PACK;
  if (place >= params.rows) { return; }
  let own = entry(place);
  if (own.x >= params.table_rows || repeats(select(place + 1u, place - 1u, ACCUMULATE), own.x)) { return; }
  if (!ACCUMULATE && j + PACK <= params.cols) {
    store_pack_table(own.x, j, 1u, load_pack_x(own.y, j, 1u));
    return;
  }
  for (var column = j; column < min(j + PACK, params.cols); column++) {
    var value = load_x(own.y, column);
    if (ACCUMULATE) {
      value = add(load_table(own.x, column), value);
      for (var later = place + 1u; repeats(later, own.x); later++) {
        value = add(value, load_x(entry(later).y, column));
      }
    }
    store_table(own.x, column, value);
  }
}
