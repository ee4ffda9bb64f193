// A step of LU with partial pivoting, for steps.wgsl. Rows stay where they are until the panel is done, and `positions`
// says where each belongs. So a pivot's row is never written again, and every workgroup can read it in place.

// A row that may be the next pivot: its key, in two words, then its position and its index.
alias Candidate = vec4u;
const NO_CANDIDATE = Candidate(0u, 0u, 0xffffffffu, 0u);

var<workgroup> candidates: array<Candidate, THREADS>;
var<workgroup> multipliers: array<Scalar, THREADS>;

// Among equals the first wins, as in LAPACK.
fn better(a: Candidate, b: Candidate) -> Candidate {
  return select(a, b, select(is_below(a.xy, b.xy), a.z > b.z, all(a.xy == b.xy)));
}

// The best of the first `count` of `candidates`. Four at a time take half the barriers.
fn best_of(thread: u32, count: u32) -> Candidate {
  var left = count;
  workgroupBarrier();
  while (left > 1u) {
    let kept = div_ceil(left, 4u);
    if (thread < kept) {
      var best = candidates[thread];
      for (var other = 0u; other < 3u; other++) { // unroll
        let at = thread + (other + 1u) * kept;
        if (at < left) { best = better(best, candidates[at]); }
      }
      candidates[thread] = best;
    }
    left = kept;
    workgroupBarrier();
  }
  return candidates[0];
}

fn take_step(group: u32, thread: u32, step: u32, begin: u32, end: u32) {
  let eliminates = step > 0u;
  let done = step - 1u;
  fetch(begin);
  var position = load_positions(min(begin + thread, end - 1u), 0u);
  var best = NO_CANDIDATE;
  for (var other = thread; other < params.groups_each && eliminates; other += THREADS) { best = better(best, load_notes(done % 2u, other)); }
  candidates[thread] = best;
  let winner = best_of(thread, min(params.groups_each, THREADS));
  let pivot = divisor_of(load_a(winner.w, min(done, params.cols - 1u)));
  let above = load_a(winner.w, min(column, params.cols - 1u));
  if (eliminates && group == 0u && thread == 0u) {
    let number = params.first + done;
    store_pivots(number, 0u, params.first + winner.z);
    note_failure(number, u32(counts_as_zero(pivot.value)));
  }

  best = NO_CANDIDATE;
  for (var top = begin; top < end; top += chunk()) {
    workgroupBarrier();
    // First a thread takes a row, to move it and to divide its element below the pivot.
    let row = top + thread;
    if (thread < chunk() && row < end) {
      if (top > begin) { position = load_positions(row, 0u); }
      position = select(row, select(select(position, winner.z, position == done), done, row == winner.w), eliminates);
      store_positions(row, 0u, position);
      candidates[thread].z = position;
      if (eliminates && position > done) {
        multipliers[thread] = multiplier(load_a(row, done), pivot);
        store_a(row, done, multipliers[thread]);
      }
    }
    workgroupBarrier();
    for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
      let place = place_of(e);
      let at = candidates[place].z;
      if (top + place < end && at >= step && column >= step && column < params.cols) {
        var value = own[e];
        if (eliminates) {
          value = minus_product(value, multipliers[place], above);
          store_a(top + place, column, value);
        }
        best = better(best, Candidate(pivot_key(value), at, top + place));
      }
    }
    if (top + chunk() < end) { fetch(top + chunk()); }
  }
  workgroupBarrier();
  if (column == step) { candidates[lane] = best; }
  best = best_of(thread, lanes());
  if (thread == 0u) { store_notes(step % 2u, group, best); }
  workgroupBarrier();
}
