// The largest element and Σ exp(a - largest), in one pass.

alias Total = vec2f;

fn nothing() -> Total { return no_exponentials(); }
fn merge(a: Total, b: Total) -> Total { return merge_exponentials(a, b); }
fn single(term: Term) -> Total { return exponential(term.a); }
