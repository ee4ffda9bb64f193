// Finds and reads an element of a matrix that is packed, symmetric, Hermitian, conjugated or of
// unit diagonal. All that is in the parameters, so these share their pipelines: `form` holds the
// growth of the row and column strides, then the flags of src/array/structure.rs.

const CONJUGATED = 1u;
const UNIT = 2u;
const HERMITIAN = 4u;
const MIRROR_BELOW = 8u;
const MIRROR_ABOVE = 16u;

// These are inlined many times over, so they use & and not &&: SwiftShader's compiler takes
// exponential time over long chains of branches.
fn has(form: vec4u, flag: u32) -> bool { return (form.z & flag) != 0u; }

fn is_mirrored(form: vec4u, i: u32, j: u32) -> bool {
  return (i != j) & has(form, select(MIRROR_ABOVE, MIRROR_BELOW, i > j));
}

fn structured_offset(view: vec4u, form: vec4u, i: u32, j: u32) -> u32 {
  let at = select(vec2u(i, j), vec2u(j, i), is_mirrored(form, i, j));
  // at · (at - 1) / 2, halving first so that nothing is lost past 32 bits.
  let earlier = (at / 2u) * ((at - 1u) | vec2u(1u));
  return dot(at, view.yz) + dot(earlier, form.xy);
}

fn to_stored(form: vec4u, i: u32, j: u32, value: Scalar) -> Scalar {
  return select(value, from_real(re(value)), (i == j) & has(form, HERMITIAN));
}

fn from_stored(form: vec4u, i: u32, j: u32, stored: Scalar) -> Scalar {
  let flipped = has(form, CONJUGATED) != (has(form, HERMITIAN) & is_mirrored(form, i, j));
  let value = to_stored(form, i, j, select(stored, conj(stored), flipped));
  return select(value, from_real(REAL_ONE), (i == j) & has(form, UNIT));
}
