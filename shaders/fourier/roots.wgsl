// What a transform's kernels share: roots of unity, and the radices of a pass.

// The turn exp(-2πi · power / period). The three words of the step are 1 / period, rounded up.
fn root(power: u32) -> Scalar {
  return conj(turn_of(triple_product(power, vec3u(params.step_low, params.step_middle, params.step_high))));
}

// Each takes RADIX_BITS of the word, from the lowest.
fn radix_in(radices: u32, stage: u32) -> u32 { return (radices >> ((stage * RADIX_BITS) & 31u)) & ((1u << RADIX_BITS) - 1u); }
