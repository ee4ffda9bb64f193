// Products too small or too narrow for a tile. Each thread sums one pack of the result straight from memory, and the
// threads are numbered through the whole batch, so that none stands idle. It takes STEP values of k at a time.

fn row_of_a(i: u32, k: u32) -> array<Scalar, STEP> {
  var row: array<Scalar, STEP>;
  var pack: Pack_a;
  if (WIDE_a) { pack = load_pack_a(i, k, 1u); }
  for (var e = 0u; e < STEP; e++) { // unroll
    if (WIDE_a) { row[e] = pack[e % PACK]; } else { row[e] = load_a(i, min(k + e, params.depth - 1u)); }
  }
  return row;
}

// Past the last column, an element only reaches a sum that is dropped.
fn row_of_b(k: u32, j: u32) -> Pack {
  if (WIDE_b) { return load_pack_b(k, j, 1u); }
  var row: Pack;
  for (var c = 0u; c < PACK; c++) { // unroll
    row[c] = load_b(k, min(j + c, params.cols - 1u));
  }
  return row;
}

// Terms from outside a's triangle are skipped, since a zero times infinity is NaN.
fn has_term(i: u32, k: u32) -> bool {
  let diagonal = i32(k - i);
  return (k < params.depth) & (!TRIANGULAR | ((diagonal >= i32(params.a_lowest)) & (diagonal <= i32(params.a_highest))));
}

fn run(group: u32, thread: u32) {
  let packs = div_ceil(params.cols, PACK);
  let id = group * THREADS + thread;
  let i = id / packs % params.rows;
  let j = id % packs * PACK;
  batch_index = id / packs / params.rows;
  if (batch_index >= params.count || is_skipped(batch_index)) { return; }

  var sums: array<Sum, PACK>;
  for (var k = 0u; k < params.depth; k += STEP) {
    let a = row_of_a(i, k);
    for (var e = 0u; e < STEP; e++) { // unroll
      let b = row_of_b(min(k + e, params.depth - 1u), j);
      for (var c = 0u; c < PACK; c++) { // unroll
        if (has_term(i, k + e)) { sums[c] = sum_add_product(sums[c], a[e], b[c]); }
      }
    }
  }

  var values: Pack;
  for (var c = 0u; c < PACK; c++) { // unroll
    values[c] = sum_value(sums[c]);
  }
  if (spans_region(i, j, j + PACK - 1u)) {
    emit_pack(i, j, 1u, values);
  } else if (PACK > 1u) {
    for (var c = 0u; c < PACK; c++) {
      if (in_region(i, j + c)) { emit(i, j + c, values[c]); }
    }
  }
}
