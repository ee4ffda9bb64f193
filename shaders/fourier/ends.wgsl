// How pass.wgsl reaches the arrays. Padding, real numbers, the inverse and Bluestein's factors are all dealt with here, so
// none needs a pass of its own. A line is a column of x. Of `x` and `real_x` only one is there, and so for `out`.

fn fetch(column: u32, index: u32) -> Scalar {
  // The spectrum of a real signal is stored as its first half, which the second MIRRORS.
  let source = select(index, min(index, params.whole - index), MIRRORS);
  let row = select(source, min(source, params.given - 1u), PADS);
  var value = select(load_x(row, column), from_real(load_real_x(row, column)), READS_REAL);
  if (MIRRORS && is_own_mirror(source)) { value = from_real(re(value)); }
  value = select(value, conj(value), (params.conjugates_x != 0u) != (source != index));
  if (HAS_BEFORE) { value = mul(value, load_before(0u, index)); }
  return select(Scalar(), value, !PADS || source < params.given);
}

fn is_own_mirror(index: u32) -> bool { return (index == 0u) | (2u * index == params.whole); }

fn put(column: u32, index: u32, given: Scalar) {
  if (CUTS && index >= params.kept) { return; }
  var value = given;
  if (HAS_AFTER) {
    value = mul(conj(value), load_after(0u, index));
    if (params.is_of_real != 0u && is_own_mirror(index)) { value = from_real(re(value)); }
  }
  value = select(value, conj(value), params.conjugates_out != 0u);
  let scale = load_scale(0u, 0u);
  if (UNROLLED || !real_is_one(scale)) { value = mul_real(scale, value); }
  store_out(index, column, value);
  store_real_out(index, column, re(value));
}
