// How the lines of an operand are scaled to integers, for peaks.wgsl, slice.wgsl and finish.wgsl.
//
// A line's *level* is an exponent field for its Euclidean norm over a piece of k. That norm is scaled to at most
// 2^NORM_BITS, so no sum of products of two lines exceeds 2^116, which is under a third of the product of the moduli.

const NORM_BITS = 58u;
// An f64 with the exponent field e is below 2^(e − FIELD_BIAS).
const FIELD_BIAS = 1022u;
// The levels of lines that have no scale.
const ALL_ZEROS = 0u;
const NOT_FINITE = 0xffffu;
const PARTS = select(1u, 2u, COMPLEX);

// The pieces that go at once each have a *slot*, and follow each other along k.
fn first_k_of(slot: u32) -> u32 { return params.first_k + slot * params.piece; }

// For each slot, `peaks` has a row of levels, and then a row for each stretch of the piece. Its columns are lines.
fn row_of_levels(slot: u32) -> u32 { return slot * (1u + div_ceil(params.piece, STRETCH)); }
