// Σ |a · b|², with reductions/real_sum.wgsl.

fn fold(running: Running, term: Term) -> Running { return real_sum_add(running, squared(mul(term.a, term.b))); }
