// Adds up the products of digits. The words are signed, in two's complement.

alias Sum = u32;

fn sum_value(sum: Sum) -> Scalar { return sum; }

// Adds value · 2^shift to the 96-bit integer in xyz. A shift of 64 marks the product of the magnitude
// slices, which is added to w instead, and saturates there. If `keep` is 0, the sums start from zero.
fn add_shifted(value: u32, shift: u32, keep: u32, before: vec4u) -> vec4u {
  let old = before * keep;
  let fill = u32(i32(value) >> 31u);
  let moved = vec2u(value << (shift & 31u), (fill << (shift & 31u)) | ((value >> 1u) >> (~shift & 31u)));
  let term = select(vec3u(moved, fill), vec3u(0u, moved), shift >= 32u);
  let sum = old.xyz + term;
  let carry = u32(sum.x < term.x);
  let total = sum + vec3u(0u, carry, u32(sum.y < term.y) + u32(sum.y + carry < carry));
  return select(vec4u(total, old.w), vec4u(old.xyz, min(old.w + value, 0x7fffffffu)), shift == 64u);
}
