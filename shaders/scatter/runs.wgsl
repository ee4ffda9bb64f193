// Adds up the rows of x that have one index. `order` has (index, row) sorted, or just the index if
// there is one, so those rows are a run of places in it.
//
// A run may be millions long, which is too long for a thread. So the places are grouped in aligned
// blocks, and those in blocks again, and `sums` has the sum of each block that lies within one run.
// Its first params.levels levels are ready. The order of the additions depends only on the indices.

fn entry(place: u32) -> vec2u {
  let stored = vec2u(load_order(0u, place));
  return vec2u(stored.x, select(stored.y, 0u, params.rows == 1u));
}

// Whether there is such a place, with this index.
fn repeats(place: u32, index: u32) -> bool { return place < params.rows && entry(place).x == index; }

// Level 0 is a single place.
fn block_size(level: u32) -> u32 { return 1u << ((level * BLOCK_BITS) & 31u); }

// The row of `sums` for the block that starts at `place`. Each level follows the one below.
fn block_row(level: u32, place: u32) -> u32 {
  var row = place / block_size(level);
  for (var lower = 1u; lower < level; lower++) {
    row += params.rows / block_size(lower);
  }
  return row;
}

// `start`, plus a column of the rows from place `first` up to `end` or the end of their run.
fn add_run(start: Scalar, first: u32, end: u32, column: u32) -> Scalar {
  let index = entry(first).x;
  var value = start;
  var place = first;
  while (place < end && repeats(place, index)) {
    var level = min(params.levels, countTrailingZeros(place) / BLOCK_BITS);
    while (level > 0u && !repeats(place + block_size(level) - 1u, index)) { level--; }
    if (level == 0u) {
      value = add(value, load_x(entry(place).y, column));
    } else {
      value = add(value, load_sums(block_row(level, place), column));
    }
    place += block_size(level);
  }
  return value;
}
