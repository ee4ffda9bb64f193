// An exponent field that is at least 1 unless the number is zero, and 0x7ff if it is not finite.

fn field_of(x: Real) -> u32 { return select(max(exponent_field(x), 1u), 0u, real_is_zero(x)); }
fn field_of_parts(x: Scalar) -> u32 { return max(field_of(re(x)), field_of(im(x))); }
