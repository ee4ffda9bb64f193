// Exchanges row k of `a` with row pivots[k], for k from params.first up to params.end, or backwards. That is done for
// RUN of them at once: each row that moves is traced back to where its contents come from. A workgroup has a few
// columns.
// `a` may also have words, with f32 as the scalar. A pivot that is out of range gives NaN.

const RUN = 32u;
const COLUMNS = THREADS / RUN;

var<workgroup> pairs: array<vec2u, RUN>;

fn run(group: u32, thread: u32) {
  let j = group * COLUMNS + thread % COLUMNS;
  let count = params.end - params.first;
  for (var start = 0u; start < count; start += RUN) {
    let step = start + thread / COLUMNS;
    let k = select(params.first + step, params.end - 1u - step, params.backwards == 1u);
    var pivot = k;
    if (step < count) { pivot = load_pivots(k, 0u); }
    let own = vec2u(k, select(k, pivot, pivot < params.rows));
    if (thread % COLUMNS == 0u) { pairs[thread / COLUMNS] = own; }
    workgroupBarrier();
    var origins = own;
    for (var later = 0u; later < RUN; later++) {
      let pair = pairs[RUN - 1u - later];
      origins = select(select(origins, pair.xx, origins == pair.yy), pair.yy, origins == pair.xx);
    }
    let works = step < count && j < params.cols;
    var values: array<Element_a, 2>;
    if (works) { values = array(load_a(origins.x, j), load_a(origins.y, j)); }
    workgroupBarrier();
    storageBarrier();
    if (works) {
      store_a(own.x, j, values[0]);
      store_a(own.y, j, values[1]);
    }
    storageBarrier();
    if (works && pivot != own.y) { store_a(k, j, bitcast<Element_a>(scalar_nan())); }
    storageBarrier();
  }
}
