// Completes moments.wgsl for the elements as they are.

alias Running = vec3f;

fn no_terms() -> Running { return Running(); }
fn fold(running: Running, term: Term) -> Running { return with_element(running, term.a); }
fn settle(running: Running) -> Total { return total_of(running, 0u); }
fn merge(a: Total, b: Total) -> Total { return merge_moments(a, b); }
