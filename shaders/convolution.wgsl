// A convolution as a direct sum, for filters with too few channels to make a matrix product. A thread has RUN results of one
// row and channel, which share its loads of the filter. They are params.gap apart, so that neighbouring threads still touch
// neighbouring memory. Terms beyond the edge are left out, and not taken as zeros, since zero times NaN is NaN.
// Where each set has one channel and one output, as in a blur of RGBA, it has a PACK of neighbouring sets.
//
// The arrays are bound as flat memory. A long sum is cut into pieces, each with a whole set of results, as rows of `out`.

// Takes the lowest digit off a number, in a base of `count`.
fn digit(number: ptr<function, u32>, count: u32) -> u32 {
  let rest = *number / count;
  let lowest = *number - rest * count;
  *number = rest;
  return lowest;
}

// The terms from x up to y that the next digit of a piece's number gives it along one axis.
fn stretch(number: ptr<function, u32>, total: u32, each: u32) -> vec2u {
  let first = digit(number, div_ceil(total, each)) * each;
  return vec2u(first, min(total, first + each));
}

fn run(group: u32, thread: u32) {
  let piece = group / params.groups_in_piece;
  var rest = group % params.groups_in_piece * THREADS + thread;
  let output = digit(&rest, params.outputs);
  let set_number = digit(&rest, params.sets / PACK) * PACK;
  let column = digit(&rest, params.gap);
  let row = digit(&rest, params.rows);
  let picture = rest;
  if (picture >= params.pictures) { return; }
  rest = piece;
  let channels = stretch(&rest, params.channels, params.channels_each);
  let across = stretch(&rest, params.filter_cols, params.cols_each);
  let down = stretch(&rest, params.filter_rows, params.rows_each);

  // Places before the edge wrap round to huge ones, so one comparison finds both edges.
  let left = column * params.step_across - params.left;
  var sums: array<array<Sum, PACK>, RUN>;
  for (var i = down.x; i < down.y; i++) {
    let y = row * params.step_down + i * params.dilation_down - params.top;
    if (y >= params.height) { continue; }
    let line = picture * params.x_picture + y * params.x_row + set_number * params.x_set;
    let taps = set_number * params.filter_set + output * params.filter_output + i * params.filter_row;
    for (var c = channels.x; c < channels.y; c++) {
      for (var j = across.x; j < across.y; j++) {
        let weights = load_pack_weights(0u, taps + c * params.filter_channel + j * params.filter_col, params.filter_set);
        for (var r = 0u; r < RUN; r++) { // unroll
          let x = left + j * params.dilation_across + r * params.gap * params.step_across;
          let elements = load_pack_x(0u, line + c * params.x_channel + min(x, params.width - 1u) * params.x_col, 1u);
          for (var p = 0u; p < PACK; p++) { // unroll
            if (x < params.width) { sums[r][p] = sum_add_product(sums[r][p], elements[p], weights[p]); }
          }
        }
      }
    }
  }
  for (var r = 0u; r < RUN; r++) { // unroll
    var values: Pack;
    for (var p = 0u; p < PACK; p++) { // unroll
      values[p] = sum_value(sums[r][p]);
    }
    let x = column + r * params.gap;
    let pixel = (picture * params.rows + row) * params.cols + x;
    if (x < params.cols) { store_pack_out(piece, (pixel * params.sets + set_number) * params.outputs + output, 1u, values); }
  }
}
