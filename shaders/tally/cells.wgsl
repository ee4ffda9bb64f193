// Adds many short rows into few places: table[indices[i], j] += x[i, j]. Floats would give another sum for each order in
// which the threads arrive. So the terms become integers, whose sum is the same in any order, and atomics add those.
//
// A *cell* is an element of the table. A first launch, which FINDS_UNITS, leaves in `totals` the unit that each cell's
// largest term needs. The second adds each term, in that unit, to the WORDS of its cell. A precision's file converts.

// If they fit, a workgroup keeps totals of its own, and adds them to the others once.
var<workgroup> own_totals: array<atomic<u32>, select(1u, OWN_WORDS, HAS_OWN_TOTALS)>;

// Gives what was there before.
fn add_word(is_own: bool, at: u32, word: u32) -> u32 {
  if (is_own) { return atomicAdd(&own_totals[at], word); }
  return add_to_totals(0u, at, word);
}

fn include(is_own: bool, cell: u32, words: vec3u) {
  if (FINDS_UNITS) {
    // Looking costs less than raising, which is seldom needed.
    if (is_own) { atomicMax(&own_totals[cell], words.x); } else if (load_totals(0u, cell) < words.x) { raise_totals(0u, cell, words.x); }
    return;
  }
  // Whoever makes a word overflow carries that into the next.
  var carry = 0u;
  for (var k = 0u; k < WORDS; k++) { // unroll
    let word = words[k] + carry;
    carry = u32(word < carry);
    if (word != 0u) { carry = u32(add_word(is_own, cell * WORDS + k, word) > ~word); }
  }
}

fn run(group: u32, thread: u32) {
  let end = min((group + 1u) * params.piece, params.rows * params.cols);
  for (var first = group * params.piece + thread; first < end; first += AHEAD * THREADS) {
    // The loads all come first, so that the GPU can wait for them together.
    var terms: array<Scalar, AHEAD>;
    var places: array<vec2u, AHEAD>;
    for (var u = 0u; u < AHEAD; u++) { // unroll
      let at = min(first + u * THREADS, end - 1u);
      let i = select(at / params.cols, at, IS_VECTOR);
      let j = at - i * params.cols;
      terms[u] = load_x(i, j);
      places[u] = vec2u(load_indices(i, 0u), j);
    }
    for (var u = 0u; u < AHEAD; u++) { // unroll
      if (first + u * THREADS < end && is_in_table(places[u].x)) {
        let cell = places[u].x * params.cols + places[u].y;
        include(HAS_OWN_TOTALS, cell, select(in_units(terms[u], load_units(0u, cell), params.headroom), vec3u(unit_of(terms[u])), FINDS_UNITS));
      }
    }
  }
  if (HAS_OWN_TOTALS) {
    workgroupBarrier();
    for (var cell = thread; cell < params.table_rows * params.cols; cell += THREADS) {
      var words = vec3u();
      for (var k = 0u; k < WORDS; k++) { // unroll
        words[k] = atomicLoad(&own_totals[cell * WORDS + k]);
      }
      include(false, cell, words);
    }
  }
}
