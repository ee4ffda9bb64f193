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

// Most runs are short, so the search takes steps that double before it takes ones that halve.
fn end_of_run(first: u32, index: u32) -> u32 {
  var step = 1u;
  while (repeats(first + step, index)) { step *= 2u; }
  var last = first + step / 2u;
  for (step /= 4u; step > 0u; step /= 2u) {
    last += select(0u, step, repeats(last + step, index));
  }
  return last + 1u;
}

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

// `start`, plus a pack of `count` blocks of one level. AHEAD of them are loaded before any is added, to wait for them together.
fn add_blocks(start: Pack, level: u32, place: u32, count: u32, j: u32) -> Pack {
  var total = start;
  let first_row = block_row(level, place);
  for (var done = 0u; done < count; done += AHEAD) {
    var rows: array<u32, AHEAD>;
    for (var u = 0u; u < AHEAD; u++) { // unroll
      let own = min(done + u, count - 1u);
      rows[u] = select(first_row + own, entry(place + own).y, level == 0u);
    }
    var terms: array<Pack, AHEAD>;
    if (level == 0u) {
      for (var u = 0u; u < AHEAD; u++) { // unroll
        terms[u] = load_pack_x(rows[u], j, 1u);
      }
    } else {
      for (var u = 0u; u < AHEAD; u++) { // unroll
        terms[u] = load_pack_sums(rows[u], j, 1u);
      }
    }
    for (var u = 0u; u < AHEAD; u++) { // unroll
      for (var k = 0u; k < PACK; k++) { // unroll
        total[k] = select(total[k], add(total[k], terms[u][k]), done + u < count);
      }
    }
  }
  return total;
}

// `start`, plus a pack of the rows from place `first` up to `end`, in the largest blocks that fit.
fn add_run(start: Pack, first: u32, end: u32, j: u32) -> Pack {
  var total = start;
  var place = first;
  while (place < end) {
    let level = min(params.levels, min(countTrailingZeros(place), firstLeadingBit(end - place)) / BLOCK_BITS);
    let size = block_size(level);
    let count = min((end - place) / size, block_size(1u) - place / size % block_size(1u));
    total = add_blocks(total, level, place, count, j);
    place += count * size;
  }
  return total;
}
