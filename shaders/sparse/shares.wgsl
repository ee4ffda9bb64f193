// A sparse matrix times the columns of x. A workgroup takes one *share* of the matrix: some whole rows, or a part of a long
// one, with at most SHARE entries. So all have about the same work. pkg-template/sparse/shares.js cuts the shares.
//
// A *team* of threads sums a row. Each thread of it is a *lane*, with a pack of x's columns, so for a vector a team is one
// thread. Lest a long row hold up the others, each BLOCK of entries within it is summed beforehand, by a team of its own.

// The columns of `shares`.
const FIRST_ROW = 0u;
const FIRST_ENTRY = 1u;
// For a part of a long row, its row of `parts`, counting from 1.
const PART = 2u;
// From here on, a bit for each GRAIN of entries that lies within a row of two grains or more.
const WHOLE_GRAINS = 3u;

const GRAIN = 8u;
const BLOCKS = SHARE / BLOCK;
const BANKS = 32u;

// If STAGED, neighbouring threads first multiply neighbouring entries, which reads memory faster than a thread to a row does.
var<workgroup> products: array<Scalar, select(1u, SHARE, STAGED)>;
var<workgroup> block_sums: array<array<Scalar, PACK>, BLOCKS * MOST_LANES>;

alias Sums = array<Sum, PACK>;

// A transpose uses the values of the matrix itself, which are in another order.
fn value_of(entry: u32) -> Scalar {
  if (TRANSPOSED) { return load_values(load_places(entry, 0u), 0u); }
  return load_values(entry, 0u);
}

// All loads come first, so that a thread waits for them together. Past the end, the last entry is taken again.
fn stage_products(first: u32, count: u32, j: u32, thread: u32) {
  var factors: array<array<Scalar, 2>, STAGED_EACH>;
  for (var u = 0u; u < STAGED_EACH; u++) { // unroll
    let entry = first + min(u * THREADS + thread, count - 1u);
    factors[u] = array(value_of(entry), load_x(load_columns(entry, 0u), j));
  }
  for (var u = 0u; u < STAGED_EACH; u++) { // unroll
    products[select(0u, u * THREADS + thread, STAGED)] = mul(factors[u][0], factors[u][1]);
  }
}

// `at` counts from the share's first entry.
fn with_entry(before: Sums, first: u32, at: u32, j: u32) -> Sums {
  var sums = before;
  if (STAGED) {
    sums[0] = sum_add(sums[0], products[at]);
    return sums;
  }
  let value = value_of(first + at);
  let factors = load_pack_x(load_columns(first + at, 0u), j, 1u);
  for (var k = 0u; k < PACK; k++) { // unroll
    sums[k] = sum_add_product(sums[k], value, factors[k]);
  }
  return sums;
}

// It may also say so of a block whose grains are in two rows, which only wastes some work.
fn is_within_row(share: u32, block: u32) -> bool {
  let grain = block * (BLOCK / GRAIN);
  let all_set = (1u << ((BLOCK / GRAIN) & 31u)) - 1u;
  return ((load_shares(share, WHOLE_GRAINS + grain / 32u) >> (grain & 31u)) & all_set) == all_set;
}

fn sum_block(first: u32, block: u32, j: u32, lane: u32) {
  var sums = Sums();
  // Each starts at another place, or all would read the same bank of workgroup memory at once.
  for (var step = 0u; step < BLOCK; step++) {
    sums = with_entry(sums, first, block * BLOCK + (block * BLOCK / BANKS + step) % BLOCK, j);
  }
  for (var k = 0u; k < PACK; k++) { // unroll
    block_sums[block * MOST_LANES + lane][k] = sum_value(sums[k]);
  }
}

fn sum_row(first: u32, start: u32, end: u32, j: u32, lane: u32) -> Pack {
  var sums = Sums();
  let blocks = select(vec2u(), vec2u(div_ceil(start, BLOCK), end / BLOCK), end - start >= 2u * BLOCK);
  let skipped = (blocks.y - blocks.x) * BLOCK;
  for (var at = start; at + skipped < end; at++) {
    sums = with_entry(sums, first, at + select(0u, skipped, at >= blocks.x * BLOCK), j);
  }
  for (var block = blocks.x; block < blocks.y; block++) {
    for (var k = 0u; k < PACK; k++) { // unroll
      sums[k] = sum_add(sums[k], block_sums[block * MOST_LANES + lane][k]);
    }
  }
  var totals: Pack;
  for (var k = 0u; k < PACK; k++) { // unroll
    totals[k] = sum_value(sums[k]);
  }
  return totals;
}

fn run(group: u32, thread: u32) {
  let lane_bits = select(params.lane_bits, 0u, MOST_LANES == 1u);
  let lane = thread & ((1u << (lane_bits & 31u)) - 1u);
  let team = thread >> (lane_bits & 31u);
  let teams = THREADS >> (lane_bits & 31u);
  let share = group / params.strips;
  let j = (((group % params.strips) << (lane_bits & 31u)) + lane) * PACK;

  let first = load_shares(share, FIRST_ENTRY);
  let end = load_shares(share + 1u, FIRST_ENTRY);
  let first_row = load_shares(share, FIRST_ROW);
  let end_row = max(load_shares(share + 1u, FIRST_ROW), first_row + 1u);
  let part = load_shares(share, PART);

  if (STAGED) {
    if (end > first) { stage_products(first, end - first, j, thread); }
    workgroupBarrier();
  }
  for (var block = team; block < BLOCKS && j < params.cols; block += teams) {
    if (is_within_row(share, block)) { sum_block(first, block, j, lane); }
  }
  workgroupBarrier();
  for (var row = first_row + team; row < end_row && j < params.cols; row += teams) {
    let start = max(load_starts(row, 0u), first) - first;
    let totals = sum_row(first, start, min(load_starts(row + 1u, 0u), end) - first, j, lane);
    if (part == 0u) {
      store_pack_out(row, j, 1u, totals);
    } else {
      store_pack_parts(part - 1u, j, 1u, totals);
    }
  }
}
