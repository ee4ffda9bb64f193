// What the launches of the merge sort share. Another file says which item `is_before` which. Equal ones keep their order.

const TILE = THREADS * EACH;

// EACH is odd, so that neighbouring threads' items lie in different banks of this.
var<workgroup> tile: array<Scalar, TILE>;
var<private> own: array<Scalar, EACH>;

// Fills `own` with the items that follow the first `skipped` when two sorted runs of the tile are merged.
fn merge_runs(first: u32, middle: u32, end: u32, skipped: u32) {
  // How many of the skipped items come from the first run.
  var low = max(skipped, end - middle) - (end - middle);
  var high = min(skipped, middle - first);
  while (low < high) {
    let guess = (low + high) / 2u;
    if (is_before(tile[middle + skipped - 1u - guess], tile[first + guess])) { high = guess; } else { low = guess + 1u; }
  }
  var i = first + low;
  var j = middle + skipped - low;
  var a = tile[min(i, TILE - 1u)];
  var b = tile[min(j, TILE - 1u)];
  for (var k = 0u; k < EACH; k++) { // unroll
    let takes_b = (j < end) & ((i >= middle) | is_before(b, a));
    own[k] = select(a, b, takes_b);
    i += u32(!takes_b);
    j += u32(takes_b);
    let next = tile[min(select(i, j, takes_b), TILE - 1u)];
    a = select(next, a, takes_b);
    b = select(b, next, takes_b);
  }
}

fn put_own_back(thread: u32) {
  workgroupBarrier();
  for (var k = 0u; k < EACH; k++) { // unroll
    tile[thread * EACH + k] = own[k];
  }
  workgroupBarrier();
}

// Where the two runs of params.run items that column j is merged from start, meet and end.
fn runs_around(j: u32) -> vec3u {
  let first = j - j % (2u * params.run);
  return min(first + vec3u(0u, 1u, 2u) * params.run, vec3u(params.cols));
}
