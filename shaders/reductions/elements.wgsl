// Σ a, with scalar_sum.wgsl or means_f64.wgsl.

fn fold(running: Running, term: Term) -> Running { return sum_add(running, term.a); }
