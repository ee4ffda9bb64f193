// One panel of Cholesky's factor, from column params.first. Every workgroup factors the diagonal block for itself, along
// with its own share of the rows below, so none may overwrite that block. A last dispatch, with params.finishes set,
// stores the diagonal blocks of all the panels, each from one workgroup.

var<private> team = 0u;
var<private> member = 0u;

const SHARE = HEIGHT - SIDE;

fn run(group: u32, thread: u32) {
  member = thread;
  let finishes = params.finishes == 1u;
  let first = select(params.first, group * params.width, finishes);
  let cols = min(params.width, params.rows - first);
  let skipped = select(group * SHARE, 0u, finishes);
  let rows = select(min(cols + SHARE, params.rows - first - skipped), cols, finishes);
  let j = own_column();
  for (var i = own_lane(); i < rows && j < cols; i += LANES) {
    put(i, j, load_a(first + i + select(0u, skipped, i >= cols), first + j));
  }
  let info = eliminate(rows, cols);
  if (j >= cols) { return; }
  let root = root_of(re(cell(j, j)));
  for (var i = select(cols, j, finishes) + own_lane(); i < rows; i += LANES) {
    store_a(first + i + skipped, first + j, factor_element(i, j, root));
  }
  if (!finishes && group == 0u && thread == 0u) {
    store_info(0u, 0u, with_failure(info, first + info, select(load_info(0u, 0u), 0u, first == 0u)));
  }
}
