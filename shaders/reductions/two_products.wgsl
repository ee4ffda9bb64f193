// Σ a·b and Σ c·b

alias Total = vec2f;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return a + b; }
fn single(term: Term) -> Total { return vec2f(term.a, term.c) * term.b; }
