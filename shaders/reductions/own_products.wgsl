// Σ a·a, with scalar_sum.wgsl.

fn fold(running: Running, term: Term) -> Running { return sum_add_product(running, term.a, term.a); }
