// A reduction of words to the bits that any of them has. merged.wgsl completes it.

alias Total = u32;

fn nothing() -> Total { return 0u; }
fn merge(a: Total, b: Total) -> Total { return a | b; }
fn single(term: Term) -> Total { return term.a; }
