// Applies the formula to each element of the region, one pack to a thread.
// A pack's elements are ADJACENT where that allows wide accesses. Otherwise they come one from
// each part of the row, so that neighbouring threads still touch neighbouring memory.

fn run(group: u32, thread: u32) {
  let packs = div_ceil(params.cols, PACK);
  // Neighbouring threads first go down STACK rows, then along them.
  let id = group * THREADS + thread;
  var place = id / STACK;
  var i = id % STACK;
  // A vector is spared the division.
  if (params.rows > 1u) {
    i += place / packs * STACK;
    place %= packs;
  } else if (place >= packs) {
    return;
  }
  let j = place * select(1u, PACK, ADJACENT);
  let gap = select(packs, 1u, ADJACENT);

  // Where a short pack goes element by element, its neighbours wait for it. So if it can, it goes as a whole one does.
  if (spans_region(i, j, select(j + (PACK - 1u) * gap, j, RAGGED))) {
    emit_pack(i, j, gap, Values());
  } else if (PACK > 1u && !RAGGED) {
    for (var k = 0u; k < PACK; k++) {
      if (in_region(i, j + k * gap)) { emit(i, j + k * gap, Value()); }
    }
  }
}
