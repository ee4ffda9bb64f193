// One tile of a symmetric matrix times a vector. Each stored element is read once and used twice:
// for its row, and for its column. Row t of `partials` gets what the tiles of column t add to y.

const TILE = 128u;
const SIDE = 16u;

// The threads' sums for the tile's rows, and for its columns.
var<workgroup> parts: array<array<array<f32, TILE>, SIDE>, 2>;

fn x_at(i: u32) -> f32 { return load_x(0u, min(i, params.rows - 1u)); }

// On an `edge` the tile meets the diagonal or the end of the matrix.
fn multiply(corner: vec2u, rank: u32, lane: u32, edge: bool) {
  var for_rows: array<f32, TILE / SIDE>;
  for (var half = 0u; half < 2u; half++) { // unroll
    let offset = (half * SIDE + lane) * PACK;
    let j = corner.y + offset;
    let across = vec4f(x_at(j), x_at(j + 1u), x_at(j + 2u), x_at(j + 3u));
    var for_columns = vec4f();
    for (var r = 0u; r < 8u; r++) { // unroll
      let i = corner.x + r * SIDE + rank;
      if (edge) {
        for (var c = 0u; c < PACK; c++) { // unroll
          let a = load_a(min(i, params.rows - 1u), min(j + c, params.rows - 1u));
          for_rows[r] += select(0.0, a * across[c], in_region(i, j + c));
          for_columns[c] += select(0.0, a * x_at(i), in_region(i, j + c) & (i != j + c));
        }
      } else {
        let a = load_pack_a(i, j, 1u);
        for_rows[r] += dot(a, across);
        for_columns += a * x_at(i);
      }
    }
    for (var c = 0u; c < PACK; c++) { // unroll
      parts[1][rank][offset + c] = for_columns[c];
    }
  }
  // Each lane's sums are rotated, so that lanes store to different banks.
  for (var r = 0u; r < 8u; r++) { // unroll
    parts[0][lane][(r * SIDE + rank + 2u * lane) % TILE] = for_rows[r];
  }
}

fn total(which: u32, at: u32) -> f32 {
  var sum = 0.0;
  for (var part = 0u; part < SIDE; part++) { // unroll
    sum += parts[which][part][(at + 2u * part * (1u - which)) % TILE];
  }
  return sum;
}

fn run(group: u32, thread: u32) {
  let tiles = div_ceil(params.rows, TILE);
  let tile = vec2u(group / tiles, group % tiles);
  let corner = tile * TILE;
  if (!in_band(corner.x, corner.y)) { return; }
  let diagonal = tile.x == tile.y;
  if (diagonal || max(corner.x, corner.y) + TILE > params.rows) {
    multiply(corner, thread / SIDE, thread % SIDE, true);
  } else {
    multiply(corner, thread / SIDE, thread % SIDE, false);
  }
  workgroupBarrier();
  let which = thread / TILE;
  let at = thread % TILE;
  if (corner[which] + at >= params.rows || (diagonal && which == 1u)) { return; }
  var sum = total(which, at);
  if (diagonal) { sum += total(1u, at); }
  store_partials(tile[1u - which], corner[which] + at, sum);
}
