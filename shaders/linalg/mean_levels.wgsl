// A reduction to the sum of `level_and_count` of a · 2^b. merged.wgsl completes it.

alias Total = vec2u;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return a + b; }
fn single(term: Term) -> Total { return bitcast<vec2u>(level_and_count(term.a, i32(term.b))); }
