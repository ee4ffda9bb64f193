// Keeps a byte of each sum of products of two slices. The matrices of the batch are the slices, again and again.

// The sum modulo its slice's modulus, for a sum of at most 2^25 either way. That of the magnitudes saturates instead.
// A GPU has no instruction for `%`, and whatever depends only on the modulus is worked out once for all a thread's sums.
fn remainder(sum: Scalar) -> u32 {
  let slice = batch_index % SLICES;
  let modulus = 256u - ((SHORTFALLS[slice / 4u] >> ((8u * slice) & 31u)) & 0xffu);
  let are_magnitudes = slice == SLICES - 1u;
  let positive = min(u32(i32(sum)) + select(modulus << 18u, 0u, are_magnitudes), select(0xffffffffu, 0xffu, are_magnitudes));
  // This has the same remainder, and is below 2^19.
  let folded = positive - (positive >> 16u) * (0x10000u / modulus * modulus);
  // The quotient may be one too small.
  let rest = folded - ((folded * (0x100000u / modulus)) >> 20u) * modulus;
  return min(rest, rest - modulus);
}
