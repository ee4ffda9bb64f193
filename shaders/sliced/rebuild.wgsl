// Rebuilds an integer from its remainders, by the Chinese remainder theorem.

const LIMB_MASK = (1u << LIMB_BITS) - 1u;
// The low bits that do not fit a RealSum. They are far below the error of rounding the factors to integers.
const DROPPED_BITS = 22u;

// `remainders` has four to a word. Its slices are params.height rows apart.
fn remainder_at(row: u32, slice: u32, column: u32) -> u32 {
  return (load_remainders(row + slice * params.height, column / 4u) >> ((8u * column) & 31u)) & 0xffu;
}

// As 96 bits, in two's complement.
fn rebuilt(row: u32, column: u32) -> vec3u {
  var limbs: array<i32, 6>;
  for (var slice = 0u; slice < MODULUS_COUNT; slice++) { // unroll
    let remainder = i32(remainder_at(row, slice, column));
    for (var at = 0u; at < 6u; at++) { // unroll
      limbs[at] += remainder * WEIGHTS[slice][at];
    }
  }
  // The integer is far enough from half the product of the moduli for the top limb to tell the nearest multiple.
  let multiple = i32(round(f32(limbs[5]) * (1.0 / f32(PRODUCT_OF_MODULI[5]))));
  var words: array<u32, 6>;
  var carry = 0;
  for (var at = 0u; at < 6u; at++) { // unroll
    let limb = limbs[at] - multiple * PRODUCT_OF_MODULI[at] + carry;
    words[at] = u32(limb) & LIMB_MASK;
    carry = limb >> LIMB_BITS;
  }
  // Limb n starts at bit n · LIMB_BITS − DROPPED_BITS.
  return vec3u(
    (words[1] >> 2u) | (words[2] << 18u),
    (words[2] >> 14u) | (words[3] << 6u) | (words[4] << 26u),
    (words[4] >> 6u) | (words[5] << 14u),
  );
}
