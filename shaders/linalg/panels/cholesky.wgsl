// One panel of Cholesky's factor, from column params.first. Every workgroup factors the diagonal block for itself,
// along with its own share of the rows below, so none may overwrite that block. A last dispatch, with params.finishes
// set, stores the diagonal blocks of all the panels, each from one workgroup.

const team = 0u;
var<private> member = 0u;

fn run(group: u32, thread: u32) {
  member = thread;
  let finishes = params.finishes == 1u;
  let first = select(params.first, group * params.width, finishes);
  let cols = min(params.width, params.rows - first);
  let is_in_block = thread < cols;
  let i = first + select(cols + group * (THREADS - SIDE) + thread - SIDE, thread, is_in_block);
  let is_below_block = !finishes && thread >= SIDE && i < params.rows;
  fetch_row(0u, i, first, select(select(0u, cols, is_below_block), thread + 1u, is_in_block));
  let info = eliminate(cols);
  if (select(is_below_block, is_in_block, finishes)) { store_row(0u, i, first, cols); }
  if (!finishes && group == 0u && thread == 0u) { note_failure(first, info); }
}
