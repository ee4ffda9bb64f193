// Walks through a tall panel `a`, one column to a step. Step s finishes column s − 1, and leaves what step s + 1 needs
// to know about column s in `notes`, whose two halves take turns. Workgroups cannot wait for each other, so each step
// is a dispatch, unless a single workgroup has the whole panel.
//
// A workgroup has params.span rows, and takes them a chunk at a time. A thread has EACH elements of one column of a
// chunk.

var<private> column = 0u;
var<private> lane = 0u;
var<private> own: array<Scalar, EACH>;

fn lanes() -> u32 { return THREADS >> (params.column_bits & 31u); }
fn chunk() -> u32 { return lanes() * EACH; }
// A thread's e-th element is in this row of a chunk.
fn place_of(e: u32) -> u32 { return lane + e * lanes(); }

fn fetch(top: u32) {
  for (var e = 0u; e < EACH; e++) { // unroll
    own[e] = load_a(min(top + place_of(e), params.rows - 1u), min(column, params.cols - 1u));
  }
}

fn run(group: u32, thread: u32) {
  column = thread & ((1u << (params.column_bits & 31u)) - 1u);
  lane = thread >> (params.column_bits & 31u);
  let begin = group * params.span;
  for (var step = params.first_step; step < params.end_step; step++) {
    if (step > params.first_step) { storageBarrier(); }
    take_step(group, thread, step, begin, min(params.rows, begin + params.span));
  }
}
