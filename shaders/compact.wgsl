// Moves the elements of x whose mask is not 0 to the front of `out`, in their order. Each workgroup takes one piece. A first
// launch, with COUNTS_ONLY, leaves in `counts` how many each piece keeps.

const ROUND = THREADS * PACKS * PACK;

var<workgroup> sums: array<u32, THREADS>;
// The places of what a round keeps. Going through these lets neighbouring threads write neighbouring memory.
var<workgroup> kept: array<u32, select(ROUND, 1u, COUNTS_ONLY)>;

fn is_set(value: Scalar) -> bool { return any(order_key(value) != order_key(Scalar())); }

// A bit for each of a thread's elements, which start at j.
fn kept_bits(j: u32) -> u32 {
  var bits = 0u;
  if (j + PACKS * PACK <= params.length) {
    for (var p = 0u; p < PACKS; p++) { // unroll
      let values = load_pack_mask(0u, j + p * PACK, 1u);
      for (var k = 0u; k < PACK; k++) { // unroll
        bits |= u32(is_set(values[k])) << (p * PACK + k);
      }
    }
  } else {
    for (var at = j; at < params.length; at++) { bits |= u32(is_set(load_mask(0u, at))) << ((at - j) & 31u); }
  }
  return bits;
}

// The sum of the counts of the threads before this one, and that of all.
fn sums_around(thread: u32, count: u32) -> vec2u {
  var sum = count;
  for (var gap = 1u; gap <= THREADS; gap *= 2u) {
    workgroupBarrier();
    sums[thread] = sum;
    workgroupBarrier();
    if (thread >= gap) { sum += sums[thread - gap]; }
  }
  return vec2u(sum - count, sums[THREADS - 1u]);
}

fn run(group: u32, thread: u32) {
  let first = group * params.piece + thread * PACKS * PACK;
  var count = 0u;
  if (COUNTS_ONLY) {
    for (var step = 0u; step < params.piece; step += ROUND) { count += countOneBits(kept_bits(first + step)); }
  } else {
    for (var piece = thread; piece < group; piece += THREADS) { count += load_counts(0u, piece); }
  }
  var total = sums_around(thread, count).y;
  for (var step = 0u; step < select(params.piece, 0u, COUNTS_ONLY); step += ROUND) {
    var bits = kept_bits(first + step);
    let around = sums_around(thread, countOneBits(bits));
    for (var place = around.x; bits != 0u; place++) {
      kept[place] = first + step + firstTrailingBit(bits);
      bits &= bits - 1u;
    }
    workgroupBarrier();
    for (var place = thread; place < around.y; place += THREADS) { store_out(0u, total + place, load_x(0u, kept[place])); }
    total += around.y;
  }
  if (thread == 0u && (COUNTS_ONLY || (group + 1u) * params.piece >= params.length)) {
    store_total(0u, select(0u, group, COUNTS_ONLY), total);
  }
}
