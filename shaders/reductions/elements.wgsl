// Σ a, with scalar_sum.wgsl.

fn fold(running: Running, term: Term) -> Running { return sum_add(running, term.a); }
