// Cuts a panel of an operand into integer digits. Each element is first rounded to PRECISION bits
// below the largest power of two of its line, then written as SLICES signed digits of BITS bits.
// One more slice holds the leading bits of its magnitude.
//
// A complex a becomes a real matrix with re and im side by side along k. A complex b is `doubled`:
// each line becomes two, which give the real and the imaginary part of the product.

const PER_WORD = select(1u, 4u, BITS == 8u);

// Number `at` along k of a line of the real matrix.
fn element(line: u32, at: u32) -> Real {
  let i = params.first_line + (line >> (params.doubled & 1u));
  let j = params.first_k + at / select(1u, 2u, COMPLEX);
  if (!in_region(i, j)) { return Real(); }
  let value = load_a(i, j);
  let second = COMPLEX & (at % 2u == 1u);
  if ((line & params.doubled) == 1u) { return select(im(value), re(value), second); }
  return select(re(value), select(im(value), real_neg(im(value)), params.doubled == 1u), second);
}

// By 1 to 31 bits.
fn shift_right_signed(v: vec2u, n: u32) -> vec2u {
  return vec2u((v.x >> (n & 31u)) | (v.y << ((32u - n) & 31u)), u32(i32(v.y) >> (n & 31u)));
}

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let line = id % params.lines;
  let word = id / params.lines;
  if (word >= params.words) { return; }
  let largest = load_exponents(params.first_line + (line >> (params.doubled & 1u)), 0u);
  var words: array<u32, SLICES + 1u>;
  for (var place = 0u; place < PER_WORD; place++) {
    let x = element(line, word * PER_WORD + place);
    let shift = (8u * place) & 31u;
    let field = exponent_field(x);
    let quarters = shift_right_sticky(widened(x, field), max(largest, 1u) - max(field, 1u) + 60u - PRECISION);
    let rounded = shift_right_signed(add_wide(quarters, vec2u(2u, 0u)), 2u);
    var rest = select(rounded, negate_wide(rounded), x.y >= SIGN);
    for (var slice = 0u; slice < SLICES; slice++) { // unroll
      let digit = extractBits(i32(rest.x), 0u, BITS);
      rest = shift_right_signed(add_wide(rest, bitcast<vec2u>(vec2i(-digit, -digit >> 31u))), BITS);
      words[SLICES - 1u - slice] |= (u32(digit) & select(0xffffffffu, 0xffu, BITS == 8u)) << shift;
    }
    words[SLICES] |= (quarters.y >> (PRECISION - BITS - 29u)) << shift;
  }
  // b's slices go in reverse, so that those which meet a's first few are its last few.
  for (var slice = 0u; slice < SLICES; slice++) { // unroll
    store_digits(select(slice, SLICES - 1u - slice, params.reversed == 1u) * params.words + word, line, words[slice]);
  }
  store_digits(SLICES * params.words + word, line, words[SLICES]);
}
