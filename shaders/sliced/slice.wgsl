// Rounds each element of `a` to an integer on its line's scale, and writes its residues, from −128 to 127, a slice for each
// modulus. A last slice has its magnitude, rounded down to a few bits. A word is one residue as an f32, or PER_WORD bytes.
//
// A complex a becomes a real matrix with re and im side by side along k. A complex b is `doubled`:
// each line becomes two, which give the real and the imaginary part of the product.

// Number `at` along a piece of a line of the real matrix.
fn element(slot: u32, line: u32, at: u32) -> Real {
  let i = params.first_line + (line >> (params.doubled & 1u));
  let j = first_k_of(slot) + at / PARTS;
  let is_there = in_region(i, j) & (at / PARTS < params.piece);
  let value = select(Scalar(), load_a(i, min(j, params.cols - 1u)), is_there);
  let second = COMPLEX & (at % 2u == 1u);
  if (COMPLEX && (line & params.doubled) == 1u) { return select(im(value), re(value), second); }
  return select(re(value), select(im(value), real_neg(im(value)), params.doubled == 1u), second);
}

// Of a number that is given as three limbs.
fn residue(limbs: vec3i, modulus: u32) -> i32 {
  let unit = (1u << LIMB_BITS) % modulus;
  let folded = limbs.x + limbs.y * i32(unit) + limbs.z * i32(unit * unit % modulus);
  return i32((u32(folded) + (modulus << 22u) + modulus / 2u) % modulus) - i32(modulus / 2u);
}

fn with_number(word: u32, number: i32) -> u32 {
  return select((word >> 8u) | (u32(number) << 24u), bitcast<u32>(f32(number)), PER_WORD == 1u);
}

fn run(group: u32, thread: u32) {
  let id = group * THREADS + thread;
  let line = id % params.lines;
  let word = id / params.lines % params.words;
  let slot = id / params.lines / params.words;
  if (slot >= params.slots) { return; }
  let level = load_peaks(row_of_levels(slot), line >> (params.doubled & 1u));
  var elements: array<Real, PER_WORD>;
  for (var place = 0u; place < PER_WORD; place++) { // unroll
    elements[place] = element(slot, line, word * PER_WORD + place);
  }
  var words: array<u32, SLICES>;
  for (var place = 0u; place < PER_WORD; place++) {
    let x = elements[place];
    let field = exponent_field(x);
    let halves = shift_right(widened(x, field), min(level - max(field, 1u) + 61u - NORM_BITS, 63u));
    let size = shift_right(add_wide(halves, vec2u(1u, 0u)), 1u);
    let pieces = vec3u(size.x, shift_right(size, LIMB_BITS).x, size.y >> (2u * LIMB_BITS - 32u)) & vec3u((1u << LIMB_BITS) - 1u);
    let limbs = vec3i(pieces) * i32(sign_mask(x.y) | 1u);
    for (var slice = 0u; slice < MODULUS_COUNT; slice++) { // unroll
      words[slice] = with_number(words[slice], residue(limbs, MODULI[slice]));
    }
    let magnitude = halves.y >> ((params.magnitude_bits - 31u) & 31u);
    words[MODULUS_COUNT] = with_number(words[MODULUS_COUNT], i32(min(magnitude, 127u)));
  }
  let first = slot * SLICES * params.words + word;
  for (var slice = 0u; slice < MODULUS_COUNT; slice++) { // unroll
    store_digits(first + slice * params.words, line, words[slice]);
  }
  store_digits(first + MODULUS_COUNT * params.words, line, words[MODULUS_COUNT]);
}
