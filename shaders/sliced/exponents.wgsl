// The largest exponent field of a line; see fields.wgsl.

alias Total = u32;

fn nothing() -> Total { return 0u; }
fn merge(a: Total, b: Total) -> Total { return max(a, b); }
fn single(term: Term) -> Total { return field_of_parts(term.a); }
