// The largest exponent field of a line: at least 1 unless all are zero, and 0x7ff if one is not finite.

alias Total = u32;

fn field_of(x: Real) -> u32 { return select(max(exponent_field(x), 1u), 0u, real_is_zero(x)); }

fn nothing() -> Total { return 0u; }
fn merge(a: Total, b: Total) -> Total { return max(a, b); }
fn single(term: Term) -> Total { return max(field_of(re(term.a)), field_of(im(term.a))); }
