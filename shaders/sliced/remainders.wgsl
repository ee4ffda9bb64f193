// Keeps a byte of each sum of products of two slices. The matrices of the batch are the slices, again and again.

// The sum modulo its slice's modulus, for a sum of at most 2^25 either way. That of the magnitudes saturates instead.
fn remainder(sum: Scalar) -> u32 {
  let slice = batch_index % SLICES;
  let modulus = 256u - ((SHORTFALLS[slice / 4u] >> ((8u * slice) & 31u)) & 0xffu);
  let are_magnitudes = slice == SLICES - 1u;
  // A GPU has no instruction for `%`. In f32 the quotient is good to a tenth, so this one is right or one too small.
  let inverse = select(1.0 / f32(modulus), 0.0, are_magnitudes);
  let quotient = i32(floor(fma(f32(i32(sum)), inverse, select(-0.25, 0.0, are_magnitudes))));
  let rest = u32(i32(sum) - quotient * i32(modulus));
  return min(rest, select(rest - modulus, 0xffu, are_magnitudes));
}
