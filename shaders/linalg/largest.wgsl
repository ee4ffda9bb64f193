// A reduction to the greatest magnitude of a real or an imaginary part, for merged.wgsl.

alias Total = Real;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return greater(a, b); }
fn single(term: Term) -> Total { return size_of(term.a); }
